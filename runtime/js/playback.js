// The time of a clip that is being played.
import { Channel } from "./channel.js";
import { clamp, finiteNumber, wrap } from "./math.js";

/** @import {Channels, Clock} from "./channel.js" */
/** @import {Clip, Track} from "./types.js" */

/**
 * What clips move: the entities of a level or of an instance, or one entity's hitboxes.
 * @typedef {object} Target
 * @property {Channels} channels
 * @property {boolean} isRemoved its bodies have left the world
 * @property {(channels: Set<Channel>) => void} jump shows their values at once
 * @property {(channels: Set<Channel>, before: number) => void} advance notes that their clock has run on from a time
 */

/** The tracks of a clip that are to move a target. @typedef {{target: Target, clip: Clip, tracks: Track[]}} Binding */

/**
 * @typedef {object} PlayOptions
 * @property {boolean} [loop]
 * @property {number} [speed] 1 by default; below 0 it plays backward
 * @property {number} [time] where it starts, in seconds: by default its start, or its end if it plays backward
 */

/** The key of the method that only the world calls. */
export const ADVANCE = Symbol("advance");

/** A clip that `world.play` has started. */
export class Playback {
  /** What other clips have not taken over. @type {Map<Target, Set<Channel>>} */
  #channels = new Map();
  /** @type {Clock} */
  #clock;
  #speed = 1;
  #isStopped = false;
  /** One of its targets, which all leave the world together. */
  #first;
  /** Steps of equal length are counted and not summed, so that no rounding builds up. */
  #run = { start: 0, stride: 0, steps: 0 };
  #active;

  /**
   * @param {string} name @param {Binding[]} bindings @param {PlayOptions} options
   * @param {Set<Playback>} active which it joins whenever it may have to advance
   */
  constructor(name, bindings, { loop = false, speed = 1, time }, active) {
    if (typeof loop !== "boolean") throw new TypeError(`loop must be true or false, not ${JSON.stringify(loop)}`);
    this.name = name;
    /** In seconds. */
    this.duration = bindings.reduce((most, { clip }) => Math.max(most, Math.fround(clip.duration ?? 0)), 0);
    this.#speed = finiteNumber("speed", speed);
    const start = finiteNumber("time", time ?? (speed < 0 ? this.duration : 0));
    this.#clock = { seconds: 0, loop };
    this.#active = active;
    this.#first = bindings[0].target;
    for (const binding of bindings) this.#bind(binding);
    this.seek(start);
  }

  /** The seconds into the clip. */
  get time() {
    const { seconds, loop } = this.#clock;
    return loop ? wrap(seconds, this.duration) : seconds;
  }

  /** False at its end, once it is stopped, and once other clips have taken over all that it moved. */
  get playing() {
    const { seconds, loop } = this.#clock;
    const isAtEnd = !loop && (this.#speed < 0 ? seconds <= 0 : seconds >= this.duration);
    const hasTargets = this.#channels.size > 0 && !this.#first.isRemoved;
    return hasTargets && !isAtEnd && !this.#isStopped;
  }

  /** Set it to 0 to pause, or change its sign to turn back, even from the end. */
  get speed() {
    return this.#speed;
  }

  set speed(speed) {
    this.#speed = finiteNumber("speed", speed);
    this.#active.add(this);
  }

  /** Leaves what it moves where it is, for good. */
  stop() {
    this.#isStopped = true;
  }

  /** Puts what it moves where it is at a time, at once, without carrying or pushing. @param {number} seconds */
  seek(seconds) {
    finiteNumber("time", seconds);
    if (this.#first.isRemoved) throw new Error(`seek: what ${this.name} moved has been released or removed`);
    this.#clock.seconds = this.#clock.loop ? seconds : clamp(seconds, 0, this.duration);
    this.#run = { start: this.#clock.seconds, stride: 0, steps: 0 };
    for (const [target, channels] of this.#channels) target.jump(channels);
    this.#active.add(this);
  }

  /** @param {number} dt */
  [ADVANCE](dt) {
    const clock = this.#clock;
    const before = clock.seconds;
    const stride = dt * this.#speed;
    if (stride === 0) return;
    if (stride !== this.#run.stride) this.#run = { start: before, stride, steps: 0 };
    this.#run.steps++;
    const seconds = this.#run.start + this.#run.steps * stride;
    if (clock.loop) {
      clock.seconds = clamp(seconds, -Number.MAX_VALUE, Number.MAX_VALUE);
    } else {
      // A duration is a float32, and six steps of 1/60 fall just short of 0.1 as that.
      const hasArrived = stride > 0 ? Math.fround(seconds) >= this.duration : seconds <= this.duration * 2 ** -24;
      const end = stride > 0 ? this.duration : 0;
      clock.seconds = hasArrived ? end : seconds;
    }
    for (const [target, channels] of this.#channels) target.advance(channels, before);
  }

  /** @param {Binding} binding */
  #bind({ target, clip, tracks }) {
    const channels = new Set(tracks.map((track) => new Channel(track, clip, this.#clock)));
    this.#channels.set(target, channels);
    for (const channel of channels) {
      channel.onReplaced = () => {
        channels.delete(channel);
        if (channels.size === 0) this.#channels.delete(target);
      };
      target.channels.add(channel);
    }
  }
}
