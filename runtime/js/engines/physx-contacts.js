// Decides which of PhysX's shapes meet, and reports their contacts as those of parts.
import { reports, solves } from "../contact.js";
import { length } from "../math.js";
import { statics } from "./physx-build.js";

/** @import PhysX from "physx-js-webidl" */
/** @import {Vec} from "../math.js" */
/** @import {Part} from "../body.js" */
/** @import {ContactPoint, Host} from "../types.js" */
/** @import {Module} from "./physx-build.js" */

/** @type {(v: PhysX.PxVec3) => Vec} */
export const fromVec = (v) => [v.x, v.y, v.z];

/** @type {(P: Module, host: Host) => PhysX.PassThroughFilterShader} */
export function createShader(P, host) {
  const F = P.PxPairFlagEnum;
  const shader = /** @type {PhysX.PassThroughFilterShader} */ (new P.PassThroughFilterShaderImpl());
  shader.filterShader = (...words) => {
    const [a, b] = [words[1], words[6]].map((id) => /** @type {Part} */ (host.parts.get(id)));
    const solid = solves(a, b);
    const told = reports(a, b);
    const hasPoints = told && !a.trigger && !b.trigger;
    let flags = F.eDETECT_DISCRETE_CONTACT;
    if (solid) flags |= F.eSOLVE_CONTACT | F.eDETECT_CCD_CONTACT;
    if (told) flags |= F.eNOTIFY_TOUCH_FOUND | F.eNOTIFY_TOUCH_LOST;
    if (solid && told) flags |= F.eNOTIFY_TOUCH_CCD;
    if (hasPoints) flags |= F.eNOTIFY_CONTACT_POINTS;
    if (hasPoints && (a.variesByFace || b.variesByFace)) flags |= F.eNOTIFY_TOUCH_PERSISTS;
    shader.outputPairFlags = flags;
    return solid || told ? P.PxFilterFlagEnum.eDEFAULT : P.PxFilterFlagEnum.eSUPPRESS;
  };
  return shader;
}

/** @type {(P: Module, pair: PhysX.PxContactPair) => ContactPoint[]} */
function pointsOf(P, pair) {
  if (pair.contactCount === 0) return [];
  const buffer = new P.PxArray_PxContactPairPoint(pair.contactCount);
  const points = Array.from({ length: pair.extractContacts(buffer.begin(), pair.contactCount) }, (_, i) => {
    const { position, normal, separation, impulse } = buffer.get(i);
    return { point: fromVec(position), normal: fromVec(normal), gap: separation, impulse: length(fromVec(impulse)) };
  });
  P.destroy(buffer);
  return points;
}

/**
 * @type {(P: Module, host: Host, partOf: (shape: PhysX.PxShape) => Part | undefined) =>
 *   PhysX.PxSimulationEventCallbackImpl}
 */
export function createListener(P, host, partOf) {
  const F = P.PxPairFlagEnum;
  const helpers = /** @type {unknown} */ (P.NativeArrayHelpers);
  const arrays = statics(/** @type {{prototype: unknown} & PhysX.NativeArrayHelpers} */ (helpers));

  // The world has already ended the contacts of a shape that was removed.
  /** @param {PhysX.PxContactPair} pair */
  function onContact(pair) {
    const { eREMOVED_SHAPE_0, eREMOVED_SHAPE_1 } = P.PxContactPairFlagEnum;
    if (pair.flags.isSet(eREMOVED_SHAPE_0) || pair.flags.isSet(eREMOVED_SHAPE_1)) return;
    const shapes = /** @type {{get_shapes(i: number): PhysX.PxShape}} */ (/** @type {unknown} */ (pair));
    const a = partOf(shapes.get_shapes(0));
    const b = partOf(shapes.get_shapes(1));
    if (!a || !b) return;
    const touches = pair.events.isSet(F.eNOTIFY_TOUCH_FOUND) || pair.events.isSet(F.eNOTIFY_TOUCH_PERSISTS);
    if (touches || pair.events.isSet(F.eNOTIFY_TOUCH_CCD)) host.touch(a, b, true, pointsOf(P, pair));
    if (!touches || pair.events.isSet(F.eNOTIFY_TOUCH_LOST)) host.touch(a, b, false);
  }

  /** @param {PhysX.PxTriggerPair} pair */
  function onTrigger(pair) {
    const { eREMOVED_SHAPE_TRIGGER, eREMOVED_SHAPE_OTHER } = P.PxTriggerPairFlagEnum;
    if (pair.flags.isSet(eREMOVED_SHAPE_TRIGGER) || pair.flags.isSet(eREMOVED_SHAPE_OTHER)) return;
    const a = partOf(pair.triggerShape);
    const b = partOf(pair.otherShape);
    if (a && b) host.touch(a, b, pair.status === F.eNOTIFY_TOUCH_FOUND);
  }

  const listener = new P.PxSimulationEventCallbackImpl();
  listener.onConstraintBreak = listener.onWake = listener.onSleep = () => {};
  listener.onContact = (_, pairs, count) => {
    for (let i = 0; i < count; i++) onContact(arrays.getContactPairAt(pairs, i));
  };
  listener.onTrigger = (pairs, count) => {
    for (let i = 0; i < count; i++) onTrigger(arrays.getTriggerPairAt(pairs, i));
  };
  return listener;
}
