// Which clip moves each pivot of a rig, and so where the pivot is.
import { add, conjugate, length, multiply, storedPose, wrap } from "./math.js";
import { keyAt, sample } from "./track.js";

/** @import {Pose} from "./math.js" */
/** @import {Clip, Pivot, Track} from "./types.js" */

/**
 * What a playback shares with its channels. `seconds` goes on rising while a clip loops, since
 * rigs from different files may have clips of one name and of different lengths.
 * @typedef {{seconds: number, loop: boolean}} Clock
 */

/** A loop whose ends are closer than this has no jump: 1 mm, or the sine of half of about 0.1 degrees. */
const SEAM = 0.001;

/** A track that is being played. */
export class Channel {
  /** Called when another channel takes over. */
  onReplaced = () => {};
  #duration;
  #clock;

  /** @param {Track} track @param {Clip} clip @param {Clock} clock */
  constructor(track, clip, clock) {
    this.track = track;
    this.#duration = Math.fround(clip.duration ?? 0);
    this.#clock = clock;
  }

  get value() {
    return this.valueAt(this.#clock.seconds);
  }

  /** @param {number} seconds on the clock */
  valueAt(seconds) {
    return sample(this.track, this.#timeAt(seconds));
  }

  /**
   * Splits the change since an earlier time into a jump and then a smooth move, and gives the value in between.
   * @param {number} before on the clock
   * @returns {number[] | undefined} none if it was all smooth
   */
  valueAfterJump(before) {
    const { track } = this;
    const now = this.#clock.seconds;
    if (track.interpolation === "step") {
      return keyAt(track, this.#timeAt(before)) === keyAt(track, this.#timeAt(now)) ? undefined : this.value;
    }
    const laps = this.#lapAt(now) - this.#lapAt(before);
    if (laps === 0) return undefined;
    if (Math.abs(laps) > 1) return this.value;

    const ends = [sample(track, this.#duration), sample(track, 0)];
    const [left, entered] = laps > 0 ? ends : ends.reverse();
    const isRotation = track.property === "rotation";
    const jump = isRotation ? multiply(entered, conjugate(left)) : add(entered, left, -1);
    if (length(jump) < SEAM) return undefined;
    return isRotation ? multiply(jump, this.valueAt(before)) : add(jump, this.valueAt(before));
  }

  /** @param {number} seconds */
  #timeAt(seconds) {
    return this.#clock.loop ? wrap(seconds, this.#duration) : seconds;
  }

  /** @param {number} seconds */
  #lapAt(seconds) {
    return this.#duration > 0 ? Math.round((seconds - this.#timeAt(seconds)) / this.#duration) : 0;
  }
}

/** The channels of one rig. The last to be added for a pivot's position or rotation has it. */
export class Channels {
  #rest;
  /** By pivot. @type {Record<Track["property"], Map<number, Channel>>} */
  #byProperty = { position: new Map(), rotation: new Map() };

  /** @param {Pivot[]} pivots */
  constructor(pivots) {
    this.#rest = pivots.map(storedPose);
  }

  /** @param {Channel} channel */
  add(channel) {
    const { pivot, property } = channel.track;
    this.#byProperty[property].get(pivot)?.onReplaced();
    this.#byProperty[property].set(pivot, channel);
  }

  /**
   * A pivot's pose in its parent's space.
   * @param {number} pivot
   * @param {(channel: Channel) => number[]} [valueOf]
   * @returns {Pose}
   */
  local(pivot, valueOf = (channel) => channel.value) {
    const rest = this.#rest[pivot];
    const moving = this.#byProperty.position.get(pivot);
    const turning = this.#byProperty.rotation.get(pivot);
    return {
      position: moving ? valueOf(moving) : rest.position,
      rotation: turning ? valueOf(turning) : rest.rotation,
    };
  }
}
