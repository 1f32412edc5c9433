// What the designer has open, selected and in the brush.

export function openMap() {
    const map = tiled.activeAsset;
    if (!map || !map.isTileMap)
        throw new Error("Open a map first.");
    return map;
}

// From the bottom up, with each group before its layers.
export function allLayersOf(parent) {
    const withChildren = layer => layer.isGroupLayer ? [layer].concat(allLayersOf(layer)) : [layer];
    return [].concat(...Array.from(parent.layers).map(withChildren));
}

export const toList = ({ x, y, width, height }) => [x, y, width, height];

export const selectionOf = map => Array.from(map.selectedArea.get().rects).map(toList);

export function nameOf(map) {
    return map.fileName ? FileInfo.fileName(map.fileName) : "this map";
}

// The folders of the open project, or else the one that the map is in.
export function projectFolders() {
    const folders = tiled.projectFilePath ? Array.from(tiled.project.folders) : [];
    if (folders.length)
        return folders;
    if (!openMap().fileName)
        throw new Error("Save this map beside your other maps, or open a project that has them.");
    return [FileInfo.path(openMap().fileName)];
}

export function brushTiles() {
    const tiles = new Set();
    for (const layer of allLayersOf(tiled.mapEditor.currentBrush).filter(layer => layer.isTileLayer))
        for (let y = 0; y < layer.height; y++)
            for (let x = 0; x < layer.width; x++)
                tiles.add(layer.tileAt(x, y));
    return Array.from(tiles).filter(Boolean);
}
