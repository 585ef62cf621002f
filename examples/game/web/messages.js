// The messages on the wire. ../messages.go describes them.

/** @typedef {{direction: number[], time: number}} Aim */
/** @typedef {{sequence: number, walk: number[], jump: boolean, shot?: Aim}} Input */
/** @typedef {{id: number, position: number[], score: number, sequence: number}} PlayerState */
/** @typedef {{shooter: number, from: number[], to: number[], path: string, bone: string}} Shot */
/**
 * @typedef {object} Snapshot
 * @property {number} time
 * @property {number} you
 * @property {{position: number[], rotation: number[]}} guard
 * @property {PlayerState[]} players
 * @property {Shot[]} [shots]
 */

export {};
