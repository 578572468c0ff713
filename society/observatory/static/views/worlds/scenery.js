// The land and the sea. Each box is drawn just as the physics has it.

import {
  Box3,
  BoxGeometry,
  Color,
  Group,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  SRGBColorSpace,
  Vector3,
} from "../../vendor/three/three.js";
import { chequer, colour, fill, strata, texture } from "./paint.js";

/** @typedef {{role: string, color: number[], solid: boolean, position: number[], size: number[]}} Slab */
/** @typedef {{kind: string, shape: "block" | "ring", size: number[], color: number[]}} Kind */
/** @typedef {{name: string, terrain: Slab[], kinds: Kind[]}} Plan */

const TILE = 10;
const SEA_PIXELS = 512;
const SAND = new Color("#f0dfb4");
const GRASS = new Color("#a9c46c");

/** @param {Slab[]} terrain */
export function scenery(terrain) {
  const seas = terrain.filter(({ role, solid }) => role === "Ocean" && !solid);
  const land = terrain.filter((slab) => !seas.includes(slab));
  const bounds = land.reduce((all, slab) => all.union(boxOf(slab)), new Box3());
  if (bounds.isEmpty()) bounds.setFromCenterAndSize(new Vector3(), new Vector3(60, 1, 60));
  const maps = { top: chequer(), side: strata() };
  const group = new Group();
  for (const slab of land) group.add(block(slab, maps));
  for (const slab of seas) group.add(sea(slab, land, bounds));
  return { group, bounds };
}

/** @param {Slab} slab */
function boxOf({ position, size }) {
  return new Box3().setFromCenterAndSize(new Vector3(...position), new Vector3(...size));
}

/**
 * Textures lie in the world's own coordinates, so boxes that overlap look like one.
 * @param {Slab} slab
 * @param {Record<"top" | "side", import("three").Texture>} maps
 */
function block({ role, color, solid, position: [x, y, z], size }, maps) {
  const geometry = new BoxGeometry(...size).translate(x, y, z);
  const { position, normal, uv } = geometry.attributes;
  for (let corner = 0; corner < uv.count; corner++) {
    const along = normal.getY(corner) ? position.getZ(corner) : position.getY(corner);
    uv.setXY(corner, position.getX(corner) / TILE, along / TILE);
  }
  const own = colour(color);
  const [above, beside] =
    role === "Ground" ? [own.lerp(GRASS, 0.72), SAND] : [own.clone().lerp(SAND, 0.3), own];
  const look = solid ? {} : { transparent: true, opacity: 0.6 };
  const top = new MeshLambertMaterial({ color: above, map: maps.top, ...look });
  const side = new MeshLambertMaterial({
    color: beside,
    map: role === "Ground" ? maps.top : maps.side,
    ...look,
  });
  // Or the top edge of a buried side would show as a seam.
  Object.assign(side, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
  const mesh = new Mesh(geometry, [side, side, top, side, side, side]);
  return Object.assign(mesh, { castShadow: solid, receiveShadow: true });
}

/**
 * It reaches to the horizon, and pales toward the shore.
 * @param {Slab} slab
 * @param {Slab[]} land
 * @param {Box3} bounds
 */
function sea(slab, land, bounds) {
  const [level, centre] = [boxOf(slab).max.y, bounds.getCenter(new Vector3())];
  const painted = 1.5 * bounds.getSize(new Vector3()).length();
  const shores = land.map(boxOf).filter(({ min, max }) => min.y < level && level < max.y);
  const deep = colour(slab.color);
  const depths = /** @type {const} */ ([
    [17, "#7fe0dc", 0.07],
    [10, "#7fe0dc", 0.2],
    [5, "#8fe6dc", 0.45],
    [2, "#c9f3e4", 0.75],
    [0.8, "#ffffff", 1],
  ]);
  const map = texture(SEA_PIXELS, (pen) => {
    fill(pen, deep.getStyle(SRGBColorSpace), 0, 0, SEA_PIXELS, SEA_PIXELS);
    pen.scale(SEA_PIXELS / painted, SEA_PIXELS / painted);
    pen.translate(painted / 2 - centre.x, painted / 2 - centre.z);
    for (const [out, shallow, share] of depths) {
      pen.fillStyle = deep.clone().lerp(new Color(shallow), share).getStyle(SRGBColorSpace);
      pen.beginPath();
      for (const { min, max } of shores) {
        const [wide, long] = [max.x - min.x + 2 * out, max.z - min.z + 2 * out];
        pen.roundRect(min.x - out, min.z - out, wide, long, 1.5 * out);
      }
      pen.fill();
    }
  });
  const times = 15;
  map.repeat.setScalar(times);
  map.offset.setScalar((1 - times) / 2);
  const geometry = new PlaneGeometry(times * painted, times * painted, times, times);
  geometry.rotateX(-Math.PI / 2).translate(centre.x, level, centre.z);
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ map }));
  return Object.assign(mesh, { receiveShadow: true });
}
