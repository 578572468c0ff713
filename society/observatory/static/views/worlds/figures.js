// All that moves: avatars, objects, and the trails that they leave.

import {
  BoxGeometry,
  CapsuleGeometry,
  Color,
  GreaterDepth,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SphereGeometry,
  TorusGeometry,
} from "../../vendor/three/three.js";
import { colour, colourOf, rimmed } from "./paint.js";
import { PLAYER } from "./tape.js";

/** @typedef {import("three").Object3D} Figure */

/** From an avatar's centre to its feet, and to its crown. */
export const HALF_HEIGHT = 2.5;
const MOST_MARKS = 1200;
const CHALK = new Color("#fff8e6");

export class Figures {
  group = new Group();
  /** @type {Map<string, Figure>} */
  #shown = new Map();
  /** @type {Map<string, Figure>} Hidden, one for each kind and each avatar. Figures are clones. */
  #moulds = new Map();
  /** @type {Map<string, Color>} */
  #colours = new Map();
  #trail = new InstancedMesh(new SphereGeometry(1, 8, 5), new MeshBasicMaterial(), MOST_MARKS);

  /** @param {import("./scenery.js").Kind[]} kinds */
  constructor(kinds) {
    const map = rimmed();
    for (const kind of kinds) this.#keep(kind.kind, thing(kind, map));
    this.#trail.setColorAt(0, CHALK);
    this.group.add(Object.assign(this.#trail, { count: 0, frustumCulled: false, renderOrder: 2 }));
  }

  /**
   * @param {import("./tape.js").Frame} frame
   * @param {import("./tape.js").Mark[]} trail
   */
  pose(frame, trail) {
    for (const [name, figure] of this.#shown) {
      if (name in frame) continue;
      figure.removeFromParent();
      this.#shown.delete(name);
    }
    for (const [name, pose] of Object.entries(frame)) {
      const figure = this.#shown.get(name) ?? this.#add(name);
      figure?.position.fromArray(pose);
      if (name.startsWith(PLAYER)) figure?.rotation.set(0, pose[3], 0);
      else figure?.quaternion.fromArray(pose, 3).normalize();
    }
    this.#lay(trail.slice(0, MOST_MARKS));
  }

  /** @param {string} name Of an agent. */
  positionOf(name) {
    return this.#shown.get(PLAYER + name)?.position;
  }

  /** @param {string} name */
  #add(name) {
    if (name.startsWith(PLAYER) && !this.#moulds.has(name)) {
      const own = colourOf(name.slice(PLAYER.length));
      this.#colours.set(name, own);
      this.#keep(name, avatar(own));
    }
    const figure = (this.#moulds.get(name) ?? this.#moulds.get(name.split("/")[0]))?.clone();
    if (!figure) return undefined;
    this.group.add(Object.assign(figure, { visible: true }));
    this.#shown.set(name, figure);
    return figure;
  }

  /**
   * @param {string} name
   * @param {Figure} mould It joins the group, so that it is disposed of with the rest.
   */
  #keep(name, mould) {
    this.#moulds.set(name, mould);
    this.group.add(Object.assign(mould, { visible: false }));
  }

  /** @param {import("./tape.js").Mark[]} marks */
  #lay(marks) {
    const [trail, matrix] = [this.#trail, new Matrix4()];
    for (const [index, { name, pose, age }] of marks.entries()) {
      const isStep = name.startsWith(PLAYER);
      const size = (isStep ? 0.28 : 0.12) * Math.sqrt(1 - age);
      matrix.makeScale(size, isStep ? size / 2 : size, size);
      matrix.setPosition(pose[0], pose[1] - (isStep ? HALF_HEIGHT : 0), pose[2]);
      trail.setMatrixAt(index, matrix);
      trail.setColorAt(index, this.#colours.get(name) ?? CHALK);
    }
    trail.count = marks.length;
    trail.instanceMatrix.needsUpdate = true;
    if (trail.instanceColor) trail.instanceColor.needsUpdate = true;
  }
}

/**
 * @param {import("three").BufferGeometry} geometry
 * @param {import("three").MeshLambertMaterialParameters} look
 */
function solid(geometry, look) {
  const mesh = new Mesh(geometry, new MeshLambertMaterial(look));
  return Object.assign(mesh, { castShadow: true, receiveShadow: true, renderOrder: 2 });
}

/**
 * @param {import("./scenery.js").Kind} kind
 * @param {import("three").Texture} map
 */
function thing({ shape, size, color }, map) {
  const own = colour(color);
  const look = { color: own, emissive: own, emissiveIntensity: 0.45 };
  if (shape === "block") return solid(new BoxGeometry(...size), { ...look, map });
  const [across, thick] = size;
  const ring = new TorusGeometry((across - thick) / 2, thick / 2, 10, 36);
  return solid(ring.rotateX(Math.PI / 2), look);
}

/** @param {Color} own It faces +z, and shows as an outline through land that hides it. */
function avatar(own) {
  const capsule = new CapsuleGeometry(1, 2 * HALF_HEIGHT - 2, 8, 24);
  const body = solid(capsule, { color: own, emissive: own, emissiveIntensity: 0.5 });
  const pale = own.clone().lerp(CHALK, 0.3);
  const hidden = new MeshBasicMaterial({ color: pale, depthFunc: GreaterDepth, depthWrite: false });
  const eyes = [-1, 1].flatMap((side) => [
    solid(ball(0.28, 0.37 * side, 0.78), { color: "white", emissive: "#999" }),
    solid(ball(0.14, 0.39 * side, 0.97), { color: "#141824" }),
  ]);
  return body.add(Object.assign(new Mesh(capsule, hidden), { renderOrder: 1 }), ...eyes);
}

/**
 * @param {number} radius
 * @param {number} x
 * @param {number} z
 */
function ball(radius, x, z) {
  return new SphereGeometry(radius, 12, 8).translate(x, 1.5, z);
}
