// Painting tiles with a model's art.

import { element } from "./dom.js";
import { EMPTY } from "./level.js";

export const SMALLEST_SPRITE = 7; // pixels a cell; below it, a cell is the mean colour of its tile's art
const EMPTY_COLOUR = "#151724";
// Most tiles of a real game have only a number, but all can be found by the nearest of these.
const COLOURS = Object.entries({
  black: [25, 25, 30],
  grey: [130, 130, 140],
  white: [230, 230, 235],
  red: [200, 60, 60],
  brown: [135, 95, 65],
  yellow: [215, 195, 110],
  green: [60, 145, 80],
  blue: [65, 110, 200],
});

export async function loadPicture(png) {
  const image = element("img", { src: `data:image/png;base64,${png}` });
  await image.decode();
  return image;
}

export async function loadArt({ png, size, columns }) {
  return new Art(await loadPicture(png), size, columns);
}

/** For each tile in the atlas, one pixel as a 32-bit RGBA value. */
function meanColours(atlas, size, columns) {
  const { width, height } = atlas;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(atlas, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const sums = new Uint32Array(data.length / size ** 2);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const tile = Math.floor(y / size) * columns + Math.floor(x / size);
      for (let channel = 0; channel < 4; channel++) sums[4 * tile + channel] += data[4 * (y * width + x) + channel];
    }
  }
  return new Uint32Array(Uint8ClampedArray.from(sums, (sum) => sum / size ** 2).buffer);
}

class Art {
  constructor(atlas, size, columns) {
    Object.assign(this, { atlas, size, columns, colours: meanColours(atlas, size, columns) });
  }

  colourName(tile) {
    const mean = new Uint8Array(this.colours.buffer, 4 * tile, 3);
    const distances = COLOURS.map(([, colour]) => Math.hypot(...colour.map((value, channel) => value - mean[channel])));
    return COLOURS[distances.indexOf(Math.min(...distances))][0];
  }

  swatch(tile) {
    const canvas = element("canvas", { className: "swatch", width: this.size, height: this.size });
    this.paintCell(canvas.getContext("2d"), tile, 0, 0, this.size);
    return canvas;
  }

  /** Makes `canvas` the whole level, at `side` pixels a cell. */
  fit(canvas, level, side) {
    [canvas.width, canvas.height] = [level.width * side, level.height * side];
    const box = { left: 0, top: 0, right: level.width, bottom: level.height };
    this.paint({ context: canvas.getContext("2d"), level, side, box });
  }

  /** Paints the cells of `box`, with the level's corner at the context's origin. */
  paint({ context, level, side, box }) {
    const { width, height, tiles } = level;
    context.imageSmoothingEnabled = false;
    context.fillStyle = EMPTY_COLOUR;
    context.fillRect(0, 0, width * side, height * side);
    if (side < SMALLEST_SPRITE) {
      const data = new ImageData(width, height);
      const pixels = new Uint32Array(data.data.buffer);
      for (let cell = 0; cell < tiles.length; cell++)
        if (tiles[cell] !== EMPTY) pixels[cell] = this.colours[tiles[cell]];
      const small = new OffscreenCanvas(width, height);
      small.getContext("2d").putImageData(data, 0, 0);
      context.drawImage(small, 0, 0, width * side, height * side);
      return;
    }
    for (let y = box.top; y < box.bottom; y++) {
      for (let x = box.left; x < box.right; x++) this.paintCell(context, tiles[y * width + x], x, y, side);
    }
  }

  paintCell(context, tile, x, y, side) {
    const { atlas, size, columns } = this;
    if (tile === EMPTY) {
      const dot = Math.ceil(side / 16);
      context.fillStyle = EMPTY_COLOUR;
      context.fillRect(x * side, y * side, side, side);
      context.fillStyle = "#3a4060";
      context.fillRect((x + 0.5) * side - dot / 2, (y + 0.5) * side - dot / 2, dot, dot);
      return;
    }
    const [left, top] = [(tile % columns) * size, Math.floor(tile / columns) * size];
    context.drawImage(atlas, left, top, size, size, x * side, y * side, side, side);
  }
}
