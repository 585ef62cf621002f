// Moves the kinematic bodies of a level or an instance as the pivots of its rig move.
import { Channels } from "./channel.js";
import { cached } from "./engines/shared.js";
import { ZERO, checkedPose, compose } from "./math.js";
import { isMountedOn } from "./riding.js";

/** @import {Pose} from "./math.js" */
/** @import {Body} from "./body.js" */
/** @import {Channel} from "./channel.js" */
/** @import {Host, Rig} from "./types.js" */

/**
 * A body that clips place. `chain` is its pivot and then the groups above it, up to `carrier`, the next entity.
 * A body is mounted on its carrier, so it follows whether that is moved by a clip, by code or by physics.
 * @typedef {{body: Body, chain: number[], carrier?: Body}} Link
 */

/** A playback's target. */
export class Linkage {
  isRemoved = false;
  /** @type {Map<Body, Link>} */
  #links = new Map();
  /** The links with a pivot in their chain. @type {Map<number, Link[]>} */
  #linksOfPivot = new Map();
  /** The bodies that are mounted on each. @type {Map<Body, Body[]>} */
  #followers = new Map();
  /** The channels whose clocks have run in this step, and their times before it. @type {Map<Channel, number>} */
  #advanced = new Map();
  #origin;
  #host;

  /**
   * @param {Host} host @param {Rig} rig
   * @param {Map<number, Body>} bodies by their IDs in the rig
   * @param {Pose} origin of the rig's space
   */
  constructor(host, rig, bodies, origin) {
    const { pivots = [] } = rig;
    this.rig = rig;
    this.channels = new Channels(pivots);
    this.#origin = origin;
    this.#host = host;
    pivots.forEach(({ entity = 0, parent }, pivot) => {
      const body = bodies.get(entity);
      if (body?.type !== "kinematic" || body.entity.joined) return;
      const chain = [pivot];
      let above = parent;
      while (above !== undefined && !pivots[above].entity) {
        chain.push(above);
        above = pivots[above].parent;
      }
      const carrier = above === undefined ? undefined : bodies.get(pivots[above].entity ?? 0);
      // Only a rig that contradicts the entities' parents could close a ring.
      if (!carrier || !isMountedOn(carrier, body)) this.#link({ body, chain, carrier });
    });
    for (const body of bodies.values()) {
      if (body.mount) cached(this.#followers, body.mount.parent, () => []).push(body);
    }
  }

  /** The pivots that place a body within its carrier. @param {Body} body */
  pivotsOf(body) {
    return this.#links.get(body)?.chain ?? [];
  }

  /** @param {Set<Channel>} channels */
  jump(channels) {
    this.#teleport(this.#linksMovedBy(channels));
  }

  /** @param {Set<Channel>} channels @param {number} before */
  advance(channels, before) {
    for (const channel of channels) this.#advanced.set(channel, before);
  }

  /**
   * Aims the bodies for the coming step, once all clocks have run. An engine would take
   * a jump for a very fast move and fling what it touches, so that part is a teleport.
   */
  aim() {
    if (this.#advanced.size === 0) return;
    /** @type {Map<Channel, number[]>} */
    const jumps = new Map();
    for (const [channel, before] of this.#advanced) {
      const value = channel.valueAfterJump(before);
      if (value) jumps.set(channel, value);
    }
    /** @param {Channel} channel */
    const startOf = (channel) => {
      const before = this.#advanced.get(channel);
      return jumps.get(channel) ?? (before === undefined ? channel.value : channel.valueAt(before));
    };
    if (jumps.size > 0) this.#teleport(this.#linksMovedBy(jumps.keys()), startOf);
    for (const link of this.#linksMovedBy(this.#advanced.keys())) this.#move(link, this.#poseOf(link));
    this.#advanced.clear();
  }

  /** @param {Link} link */
  #link(link) {
    const { body, chain, carrier } = link;
    this.#links.set(body, link);
    for (const pivot of chain) cached(this.#linksOfPivot, pivot, () => []).push(link);
    if (carrier) body.mount = { parent: carrier, local: this.#poseOf(link) };
  }

  /** @param {Iterable<Channel>} channels */
  #linksMovedBy(channels) {
    return new Set([...channels].flatMap(({ track }) => this.#linksOfPivot.get(track.pivot) ?? []));
  }

  /**
   * A body's pose on its carrier, or in the world if it has none.
   * @param {Link} link @param {(channel: Channel) => number[]} [valueOf]
   */
  #poseOf({ chain, carrier }, valueOf) {
    const pose = chain.map((pivot) => this.channels.local(pivot, valueOf)).reduce((own, outer) => compose(outer, own));
    return checkedPose(carrier ? pose : compose(this.#origin, pose));
  }

  /** @param {Link} link @param {Pose} pose */
  #move({ body, carrier }, pose) {
    body.drift = { linear: ZERO, angular: ZERO };
    body.target = carrier ? undefined : pose;
    if (carrier) body.mount = { parent: carrier, local: pose };
  }

  /** @param {Set<Link>} links @param {(channel: Channel) => number[]} [valueOf] */
  #teleport(links, valueOf) {
    /** @type {Set<Body>} */
    const jumped = new Set();
    for (const link of links) {
      const pose = this.#poseOf(link, valueOf);
      this.#move(link, pose);
      this.#teleportWithFollowers(link.body, link.carrier ? compose(link.carrier.pose, pose) : pose, jumped);
    }
    this.#host.afterJump(jumped);
  }

  /** @param {Body} body @param {Pose} pose @param {Set<Body>} jumped which it adds them to */
  #teleportWithFollowers(body, pose, jumped) {
    jumped.add(body);
    // A teleport works out the pose on the mount again, from the engine's rounded numbers.
    const mount = body.mount && { ...body.mount };
    body.teleport(pose);
    body.mount = mount;
    for (const follower of this.#followers.get(body) ?? []) {
      if (follower.mount) this.#teleportWithFollowers(follower, compose(pose, follower.mount.local), jumped);
    }
  }
}
