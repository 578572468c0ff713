// A worker that finds a graph's communities and ranks, and then lays it out, reporting as it goes.

import {
  forceAtlas2,
  louvain,
  pagerank,
  UndirectedGraph,
} from "../vendor/graphology/graphology.js";

/** @typedef {import("./memory-atlas.js").Job} Job */
/** @typedef {import("./memory-atlas.js").Spot} Spot */

const SMALLEST_COMMUNITY = 3;
const WORDS_IN_A_NAME = 3;
const FAINTEST_LINK = 0.05;
/** A link between two communities pulls this much less, which keeps them apart. */
const BRIDGE = 0.25;
const GOLDEN_ANGLE = 2.399963;
const SPACING = 11;
const STEPS = { aRound: 25, fresh: 150, again: 50 };
const FORCES = { scalingRatio: 10, strongGravityMode: true, gravity: 0.35, barnesHutTheta: 1.2 };

addEventListener("message", (/** @type {MessageEvent<Job>} */ { data: job }) => {
  const graph = graphOf(job);
  const groups = communitiesOf(graph);
  const hues = huesOf(groups, job.earlier);
  if (graph.order)
    pagerank.assign(graph, { getEdgeWeight: "weight", nodePagerankAttribute: "rank" });
  groups.forEach((group, community) => {
    group.sort((a, b) => graph.getNodeAttribute(b, "rank") - graph.getNodeAttribute(a, "rank"));
    for (const id of group) graph.mergeNodeAttributes(id, { community, hue: hues[community] });
  });
  const names = namesOf(graph, groups);
  const communities = groups.map((group, index) => ({
    members: group.map(Number),
    name: names[index],
    hue: hues[index],
  }));

  const known = graph.filterNodes((id) => job.earlier.has(Number(id))).length;
  const isFresh = known < graph.order / 2;
  if (isFresh) sow(graph, groups);
  else replant(graph, job.earlier);

  const settings = { ...FORCES, barnesHutOptimize: graph.order > 300, slowDown: isFresh ? 2 : 10 };
  /** @type {import("graphology-types").EdgeMapper<number>} */
  const getEdgeWeight = (_, { weight }, _tail, _head, one, other) =>
    weight * (one.community === other.community ? 1 : BRIDGE);
  const steps = isFresh ? STEPS.fresh : STEPS.again;
  for (let left = graph.size ? steps : 0; ; left -= STEPS.aRound) {
    const spots = graph.mapNodes((_, { x, y, rank, community, hue }) => {
      return { x, y, rank, community, hue };
    });
    postMessage({ spots, communities, isSettled: left <= 0 });
    if (left <= 0) return;
    forceAtlas2.assign(graph, { iterations: STEPS.aRound, settings, getEdgeWeight });
  }
});

/** @param {Job} job Links count in both directions, as they do for recall. */
function graphOf({ nodes, links }) {
  const graph = new UndirectedGraph();
  for (const { id, words } of nodes) graph.addNode(id, { words, community: null, hue: null });
  for (const [tail, head, , weight] of links) {
    graph.updateEdge(tail, head, (old) => ({
      weight: Math.max(old.weight ?? FAINTEST_LINK, weight),
    }));
  }
  return graph;
}

/** @param {UndirectedGraph} graph The largest come first, and the same graph gives the same ones. */
function communitiesOf(graph) {
  /** @type {string[][]} */
  const groups = [];
  for (const [id, number] of Object.entries(louvain(graph, { randomWalk: false }))) {
    groups[number] ??= [];
    groups[number].push(id);
  }
  return groups
    .filter((group) => group.length >= SMALLEST_COMMUNITY)
    .sort((one, other) => other.length - one.length);
}

/**
 * As time moves, a community keeps the colour that most of its members had.
 * @param {string[][]} groups
 * @param {Map<number, Spot>} earlier
 */
function huesOf(groups, earlier) {
  /** @type {(number | undefined)[]} */
  const hues = [];
  for (const group of groups) {
    const worn = tally(group.flatMap((id) => earlier.get(Number(id))?.hue ?? []));
    hues.push(best(worn).find((hue) => !hues.includes(hue)));
  }
  const free = groups.map((_, hue) => hue).filter((hue) => !hues.includes(hue));
  return hues.map((hue) => hue ?? free.shift());
}

/**
 * The words that most set each community apart, weighed as in the report.
 * @param {UndirectedGraph} graph
 * @param {string[][]} groups
 */
function namesOf(graph, groups) {
  const wordsOf = (/** @type {string} */ id) =>
    /** @type {string[]} */ (graph.getNodeAttribute(id, "words").match(/\S+/g) ?? []);
  const overall = tally(graph.nodes().flatMap(wordsOf));
  return groups.map((group) => {
    const weights = tally(group.flatMap(wordsOf));
    for (const [word, here] of weights) {
      const anywhere = overall.get(word) ?? here;
      weights.set(word, ((here * here) / anywhere) * Math.log((graph.order + 1) / anywhere));
    }
    return best(weights).slice(0, WORDS_IN_A_NAME).join(" · ");
  });
}

/**
 * Each community starts as a disc with its best ranked in the middle, and the rest as a rim.
 * @param {UndirectedGraph} graph
 * @param {string[][]} groups
 */
function sow(graph, groups) {
  let sown = 0;
  groups.forEach((group, index) => {
    const middle = spiral(index, 2.2 * (index && sown + group.length / 2));
    group.forEach((id, place) => {
      graph.mergeNodeAttributes(id, spiral(place, place, middle));
    });
    sown += group.length;
  });
  graph
    .filterNodes((_, { community }) => community === null)
    .forEach((id, place) => {
      graph.mergeNodeAttributes(id, spiral(place, 2.6 * sown + place));
    });
}

/**
 * What was there stays where it was, and what is new starts beside a neighbour.
 * @param {UndirectedGraph} graph
 * @param {Map<number, Spot>} earlier
 */
function replant(graph, earlier) {
  const was = (/** @type {string | undefined} */ id) => earlier.get(Number(id));
  graph.nodes().forEach((id, place) => {
    const beside = was(graph.findNeighbor(id, (other) => Boolean(was(other))));
    const { x, y } = was(id) ?? spiral(place, beside ? 1 : graph.order, beside);
    graph.mergeNodeAttributes(id, { x, y });
  });
}

/**
 * A seed of a sunflower, far enough out to leave room for `inside` others.
 * @param {number} turn
 * @param {number} inside
 */
function spiral(turn, inside, middle = { x: 0, y: 0 }) {
  const [angle, radius] = [turn * GOLDEN_ANGLE, SPACING * Math.sqrt(inside)];
  return { x: middle.x + radius * Math.cos(angle), y: middle.y + radius * Math.sin(angle) };
}

/**
 * @template T
 * @param {T[]} things
 */
function tally(things) {
  /** @type {Map<T, number>} */
  const counts = new Map();
  for (const thing of things) counts.set(thing, (counts.get(thing) ?? 0) + 1);
  return counts;
}

/**
 * @template T
 * @param {Map<T, number>} scores
 */
function best(scores) {
  return [...scores].sort(([, one], [, other]) => other - one).map(([thing]) => thing);
}
