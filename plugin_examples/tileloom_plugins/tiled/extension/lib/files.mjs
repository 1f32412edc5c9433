// Text files, and the folder of those that the plugin only hands on.

export function readText(path) {
    const file = new TextFile(path), text = file.readAll();
    file.close();
    return text;
}

export function writeText(path, text) {
    const file = new TextFile(path, TextFile.WriteOnly);
    file.write(text);
    file.commit();
}

// It is hidden, so that it is never taken for a project's maps.
export class Scratch {
    constructor(folder) {
        this.folder = `${folder}/local/.scratch`;
        this.pictures = 0;
    }

    // With no link in it, since a map's paths to its tilesets lead up and out.
    path(name) {
        File.makePath(this.folder);
        return `${FileInfo.canonicalPath(this.folder)}/${name}`;
    }

    // Each has a new name, since Qt remembers a picture by its path.
    savePicture(base64) {
        const path = this.path(`picture-${++this.pictures}.png`), file = new BinaryFile(path, BinaryFile.WriteOnly);
        file.write(Base64.decode(base64));
        file.commit();
        return path;
    }

    removePictures() {
        const names = Array.from(File.directoryEntries(this.folder, File.Files));
        names.filter(name => name.startsWith("picture-")).forEach(name => File.remove(this.path(name)));
    }
}
