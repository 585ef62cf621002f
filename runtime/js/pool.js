/** @import {Pose} from "./math.js" */
/** @import {Body} from "./body.js" */
/** @import {LiveJoint} from "./motor.js" */
/** @import {Prefab} from "./types.js" */

/** A spawned prefab. */
export class Instance {
  /** Its joints, while it is in play. @type {LiveJoint[]} */
  joints = [];

  /** @param {Prefab} prefab @param {Map<number, Body>} bodies */
  constructor(prefab, bodies) {
    this.prefab = prefab;
    /** By the prefab's local IDs, which its scripts' references use. */
    this.bodies = bodies;
    this.root = /** @type {Body} */ ([...bodies.values()].find((body) => !body.entity.parent));
  }
}

/** A fixed number of instances, made ahead of time and handed out in turn. */
export class Pool {
  /** @type {Set<Instance>} */
  #used = new Set();
  #free;
  #show;
  #hide;

  /**
   * @param {Instance[]} instances
   * @param {(instance: Instance, pose: Partial<Pose>) => void} show
   * @param {(instance: Instance) => void} hide
   */
  constructor(instances, show, hide) {
    this.capacity = instances.length;
    this.#free = new Set(instances);
    this.#show = show;
    this.#hide = hide;
  }

  get available() {
    return this.#free.size;
  }

  /**
   * Places the instance that has waited longest, as if new.
   * @param {Partial<Pose>} [pose]
   * @returns {Instance | undefined} none when all are in use
   */
  request(pose = {}) {
    const [instance] = this.#free;
    if (!instance) return undefined;
    this.#show(instance, pose);
    this.#free.delete(instance);
    this.#used.add(instance);
    return instance;
  }

  /** @param {Instance} instance */
  release(instance) {
    if (!this.#used.delete(instance)) throw new Error(`this ${instance.prefab.name} ${this.#free.has(instance) ? "was released already" : "is not from this pool"}`);
    this.#hide(instance);
    this.#free.add(instance);
  }

  releaseAll() {
    for (const instance of this.#used) this.release(instance);
  }
}
