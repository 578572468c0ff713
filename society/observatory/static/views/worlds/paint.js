// Colours and textures. All are painted here, so that there is nothing to download.

import { tint } from "../../lib/format.js";
import { CanvasTexture, Color, RepeatWrapping, SRGBColorSpace } from "../../vendor/three/three.js";

/** @typedef {(pen: CanvasRenderingContext2D) => void} Painter */

/**
 * @param {number} size
 * @param {Painter} paint
 */
function painted(size, paint) {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  paint(pen);
  return pen;
}

/**
 * @param {number} size
 * @param {Painter} paint
 */
export function texture(size, paint) {
  const made = new CanvasTexture(painted(size, paint).canvas);
  return Object.assign(made, { colorSpace: SRGBColorSpace, anisotropy: 4 });
}

/** @param {number[]} rgb From 0 to 255. */
export function colour([red, green, blue]) {
  return new Color().setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace);
}

/** @param {string} name The agent's hue on the rest of the page. */
export function colourOf(name) {
  const pen = painted(1, (pen) => fill(pen, `oklch(0.68 0.16 ${tint(name)["--hue"]})`, 0, 0, 1, 1));
  return colour([...pen.getImageData(0, 0, 1, 1).data]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} style
 * @param {[number, number, number, number]} rectangle
 */
export function fill(pen, style, ...rectangle) {
  pen.fillStyle = style;
  pen.fillRect(...rectangle);
}

/** @param {Painter} paint On white, for a material to tint. */
function tile(paint) {
  const made = texture(64, (pen) => {
    fill(pen, "white", 0, 0, 64, 64);
    paint(pen);
  });
  return Object.assign(made, { wrapS: RepeatWrapping, wrapT: RepeatWrapping });
}

/** Faint squares, which give a sense of distance. */
export function chequer() {
  return tile((pen) => {
    for (const corner of [0, 32]) fill(pen, "#f7f8f5", corner, corner, 32, 32);
  });
}

/** Bands of rock, which give a sense of height. */
export function strata() {
  const shades = ["#f0cdb4", "#fbe9d8", "#e4b79c", "#f7dcc4", "#ecc4a8", "#fff3e4", "#f2d2ba"];
  const tops = [0, 9, 15, 27, 38, 43, 55];
  return tile((pen) => {
    for (const [band, shade] of shades.entries()) fill(pen, shade, 0, tops[band], 64, 64);
  });
}

/** A dark rim, so that the cubes of a tower can be counted. */
export function rimmed() {
  return tile((pen) => {
    Object.assign(pen, { strokeStyle: "#a5a09c", lineWidth: 8 }).strokeRect(0, 0, 64, 64);
  });
}
