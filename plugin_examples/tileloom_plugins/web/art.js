// Painting tiles with a model's art.

import { element } from "./dom.js";
import { EMPTY } from "./level.js";

const SMALLEST_SPRITE = 7; // pixels a cell; below it, a cell is its tile's colour
const EMPTY_COLOUR = "#151724";

export async function loadArt({ art, description }) {
  const image = element("img", { src: `data:image/png;base64,${art.png}` });
  await image.decode();
  return new Art(image, art, description.tileset.tiles);
}

class Art {
  constructor(image, { size, columns }, tiles) {
    const rgba = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255);
    const colours = [EMPTY_COLOUR, ...tiles.map((tile) => tile.colour)];
    const pixels = new Uint32Array(Uint8Array.from(colours.flatMap(rgba)).buffer);
    Object.assign(this, { image, size, columns, pixels });
  }

  swatch(tile) {
    const canvas = element("canvas", { className: "swatch" });
    this.fit(canvas, { width: 1, height: 1, tiles: [tile] }, this.size);
    return canvas;
  }

  /** Makes `canvas` the whole level, at `side` pixels a cell. */
  fit(canvas, level, side) {
    [canvas.width, canvas.height] = [level.width * side, level.height * side];
    this.paint(canvas.getContext("2d"), level, side, { left: 0, top: 0, right: level.width, bottom: level.height });
  }

  /** Paints the cells of `box`, with the level's corner at the context's origin. */
  paint(context, { width, height, tiles }, side, box) {
    context.imageSmoothingEnabled = false;
    if (side < SMALLEST_SPRITE) {
      const data = new ImageData(width, height);
      const pixels = new Uint32Array(data.data.buffer);
      for (let cell = 0; cell < tiles.length; cell++) pixels[cell] = this.pixels[tiles[cell] + 1];
      const small = new OffscreenCanvas(width, height);
      small.getContext("2d").putImageData(data, 0, 0);
      context.drawImage(small, 0, 0, width * side, height * side);
      return;
    }
    const { image, size, columns } = this;
    const dot = Math.ceil(side / 16);
    context.fillStyle = EMPTY_COLOUR;
    context.fillRect(0, 0, width * side, height * side);
    context.fillStyle = "#3a4060";
    for (let y = box.top; y < box.bottom; y++) {
      for (let x = box.left; x < box.right; x++) {
        const tile = tiles[y * width + x];
        const left = (tile % columns) * size;
        const top = Math.floor(tile / columns) * size;
        if (tile === EMPTY) context.fillRect((x + 0.5) * side - dot / 2, (y + 0.5) * side - dot / 2, dot, dot);
        else context.drawImage(image, left, top, size, size, x * side, y * side, side, side);
      }
    }
  }
}
