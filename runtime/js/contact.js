// Which colliders meet, and who hears of it. Every adapter asks here, so the engines cannot disagree.

/** @import {Part} from "./body.js" */
/** @import {Combine} from "./types.js" */

/** @type {(a: Part, b: Part) => boolean} */
const canMeet = (a, b) => a.simulation && b.simulation && a.body !== b.body && !(a.trigger && b.trigger);
/** @type {(a: Part, b: Part) => boolean} */
export function filtersCollide(a, b) {
  return (a.filter.group & b.filter.collide) !== 0 && (b.filter.group & a.filter.collide) !== 0;
}
/** Whether the first is told when they touch. @type {(a: Part, b: Part) => boolean} */
export const hears = (a, b) => (a.filter.notify & b.filter.group) !== 0 || (a.trigger && filtersCollide(a, b));

/** Whether each is an obstacle to the other. @type {(a: Part, b: Part) => boolean} */
export function blocks(a, b) {
  const areSolid = !a.trigger && !b.trigger;
  return canMeet(a, b) && areSolid && filtersCollide(a, b) && !a.body.jointed.has(b.body);
}
/** Whether the solver keeps the two apart. @type {(a: Part, b: Part) => boolean} */
export const solves = (a, b) => (a.body.type === "dynamic" || b.body.type === "dynamic") && blocks(a, b);
/** Whether either is told when they touch. @type {(a: Part, b: Part) => boolean} */
export const reports = (a, b) => canMeet(a, b) && (hears(a, b) || hears(b, a));

/** Combine modes, weakest first. @type {Combine[]} */
export const COMBINES = ["average", "minimum", "multiply", "maximum"];

/** @type {(a: number, modeA: Combine, b: number, modeB: Combine) => number} */
export function combine(a, modeA, b, modeB) {
  const mode = Math.max(COMBINES.indexOf(modeA), COMBINES.indexOf(modeB));
  return [(a + b) / 2, Math.min(a, b), a * b, Math.max(a, b)][mode];
}

/** @type {(a: Part, b: Part) => string} */
export const pairKey = (a, b) => (a.id < b.id ? `${a.id} ${b.id}` : `${b.id} ${a.id}`);
