// `tileloom serve --stdio` as a child process. It ends when Tiled does, because its stdin closes.

const PROTOCOL = 1;
const POLL_MS = 10;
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

// Calls take callbacks, because Tiled's JavaScript has no `async`.
export class Server {
    // `onError` gets every failure of a call, and whatever its callback throws.
    constructor(onError) {
        this.onError = onError;
        this.process = null;
    }

    get running() {
        return this.process !== null && this.greeted;
    }

    start(python, modelFile, then) {
        this.stop();
        if (!python)
            throw new Error(`The Tileloom runtime is not set up. ${REINSTALL}`);
        const process = new Process();
        process.codec = "ISO-8859-1";
        // -P keeps a folder named tileloom in the working directory from being imported.
        const command = ["-P", "-X", "utf8", "-m", "tileloom", "serve", "--stdio"];
        if (!process.start(python, modelFile ? command.concat(`--model=${modelFile}`) : command))
            throw new Error(`The Tileloom runtime is missing: ${python} did not start. ${REINSTALL}`);
        Object.assign(this, { process, output: "", log: "", lastId: 0, greeted: false });
        this.call("hello", {}, () => {
            this.greeted = true;
            then();
        });
    }

    stop() {
        if (this.process) {
            this.process.kill();
            this.process.waitForFinished(1000);  // no close(): Tiled throws when it collects a closed Process
        }
        this.process = null;
    }

    // A call that `stop` cuts short is never answered.
    call(method, params, then) {
        const id = ++this.lastId;
        this.signsOfExit = 0;
        this.process.writeLine(encode(JSON.stringify({ id, protocol: PROTOCOL, method, params })));
        Qt.callLater(this.wait.bind(this, this.process, id, then));
    }

    // Waits in short slices, so that Tiled stays responsive. Not an arrow function: Qt 5 loses their `this` in a `try`.
    wait(process, id, then) {
        if (this.process !== process)
            return;
        try {
            const result = this.poll(id);
            if (result)
                then(result);
            else
                Qt.callLater(this.wait.bind(this, process, id, then));
        } catch (error) {
            this.onError(error);
        }
    }

    poll(id) {
        // Process has no state to ask for, but only one that has ended is done waiting early.
        const since = Date.now();
        this.process.waitForFinished(POLL_MS);
        this.signsOfExit = Date.now() - since < POLL_MS / 2 ? this.signsOfExit + 1 : 0;
        const reply = this.readMessages().find(message => message.id === id || message.id === null);
        if (reply && reply.error)
            throw new Error(reply.error.message);
        if (!reply && this.signsOfExit >= 3) {
            this.stop();
            throw new Error(this.causeOfExit());
        }
        return reply && reply.result;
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
        return this.greeted ? `The Tileloom server stopped${detail}. Draw again to restart it.`
                            : `The Tileloom runtime did not start${detail}. ${REINSTALL}`;
    }
}
