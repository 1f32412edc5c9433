// `tileloom serve --stdio` as a child process. It ends when Tiled does, because its stdin closes.

const PROTOCOL = 1;
const POLL_MS = 4;
const SURE_OF_EXIT = 10;  // polls that end early
const REINSTALL = "Run `tileloom plugin install tiled` with the Python that has Tileloom.";

// A read can end inside a letter, so the pipes carry raw bytes and only whole lines are decoded.
const encode = text => unescape(encodeURIComponent(text));

function decode(bytes) {
    try {
        return decodeURIComponent(escape(bytes));
    } catch (notUtf8) {
        return bytes;
    }
}

// Calls take callbacks, because Tiled's JavaScript has no `async`. The first call starts the process.
export class Server {
    // `onError` gets every failure of a call, and whatever its callbacks throw.
    constructor(settings, onError) {
        Object.assign(this, { settings, onError, process: null, calls: new Map(), lastId: 0 });
        this.wait = this.wait.bind(this);
    }

    // `onEvent` gets each message before the reply.
    call(method, params, then, onEvent) {
        if (!this.process)
            this.start();
        this.calls.set(this.send(method, params), { then, onEvent });
        Qt.callLater(this.wait);
    }

    // The callbacks of the open calls hear no more.
    cancel() {
        for (const id of this.calls.keys())
            this.send("cancel", { id });
        this.calls.clear();
    }

    // As `cancel`, even if the server hangs. It forgets what it has learned.
    stop() {
        if (this.process) {
            this.process.kill();
            this.process.waitForFinished(1000);  // no close(): Tiled throws when it collects a closed Process
        }
        this.process = null;
        this.calls.clear();
    }

    start() {
        const python = this.settings.python(), process = new Process();
        if (!python)
            throw new Error(`The Tileloom runtime is not set up. ${REINSTALL}`);
        process.codec = "ISO-8859-1";
        // -P keeps a folder named tileloom in the working directory from being imported.
        if (!process.start(python, ["-P", "-X", "utf8", "-m", "tileloom", "serve", "--stdio"]))
            throw new Error(`The Tileloom runtime is missing: ${python} did not start. ${REINSTALL}`);
        Object.assign(this, { process, output: "", log: "", hasAnswered: false, signsOfExit: 0 });
    }

    send(method, params) {
        const id = ++this.lastId;
        this.process.writeLine(encode(JSON.stringify({ id, protocol: PROTOCOL, method, params })));
        return id;
    }

    // Waits in short slices, so that Tiled stays responsive.
    wait() {
        try {
            if (this.calls.size)
                this.poll();
        } catch (error) {
            this.cancel();
            this.onError(error);
        }
        if (this.calls.size)
            Qt.callLater(this.wait);
    }

    poll() {
        // Process has no state to ask for, but only one that has ended is done waiting early.
        const since = Date.now();
        this.process.waitForFinished(POLL_MS);
        this.signsOfExit = Date.now() - since < POLL_MS / 2 ? this.signsOfExit + 1 : 0;
        const messages = this.readMessages();
        messages.forEach(message => this.hear(message));
        if (!messages.length && this.signsOfExit >= SURE_OF_EXIT) {
            this.stop();
            throw new Error(this.causeOfExit());
        }
    }

    hear(message) {
        const call = this.calls.get(message.id);
        this.hasAnswered = true;
        if (message.error && (call || message.id === null))
            throw new Error(message.error.message);
        if (call && message.result) {
            this.calls.delete(message.id);
            call.then(message.result);
        } else if (call) {
            call.onEvent(message);
        }
    }

    readMessages() {
        this.log = (this.log + this.process.readStdErr()).slice(-2000);
        const lines = (this.output + this.process.readStdOut()).split("\n");
        this.output = lines.pop();
        return lines.filter(line => line.startsWith("{")).map(line => JSON.parse(decode(line)));
    }

    causeOfExit() {
        const last = decode(this.log).trim().split("\n").pop();
        if (last.startsWith("error: "))
            return last.slice("error: ".length);
        const detail = last ? ` (${last})` : "";
        return this.hasAnswered ? `The Tileloom server stopped${detail}. Try again to restart it.`
                                : `The Tileloom runtime did not start${detail}. ${REINSTALL}`;
    }
}
