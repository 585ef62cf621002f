// Rays, sweeps and overlaps in Jolt.
import { ONE, ZERO, add, rotate, scale, unit } from "../math.js";
import { fromVec } from "./jolt-build.js";
import { nearest } from "./shared.js";

/** @import Jolt from "jolt-physics" */
/** @import {Pose, Vec} from "../math.js" */
/** @import {Accept, Engine, EngineHit} from "../types.js" */
/** @import {JoltBuilder} from "./jolt-build.js" */
/** @import {JoltContacts} from "./jolt-contacts.js" */

/**
 * @param {JoltBuilder} build @param {Jolt.PhysicsSystem} system @param {JoltContacts} contacts
 * @returns {Pick<Engine, "raycast" | "sweep" | "sweepProbe" | "overlap">}
 */
export function createQueries(build, system, contacts) {
  const { J, host, scratch, vec, point, quat } = build;
  const anyLayer = /** @type {const} */ ([new J.BroadPhaseLayerFilter(), new J.ObjectLayerFilter()]);
  const everything = /** @type {const} */ ([...anyLayer, new J.BodyFilter(), new J.ShapeFilter()]);
  const bothSides = J.EBackFaceMode_CollideWithBackFaces;
  const sides = host.room.backFaceQueries ? bothSides : J.EBackFaceMode_IgnoreBackFaces;
  const raySettings = new J.RayCastSettings();
  raySettings.mBackFaceModeTriangles = sides;
  const partSettings = new J.ShapeCastSettings();
  partSettings.mReturnDeepestPoint = true;
  const probeSettings = new J.ShapeCastSettings();
  probeSettings.mBackFaceModeTriangles = sides;
  probeSettings.mBackFaceModeConvex = bothSides; // or a sweep out of a solid would miss it
  probeSettings.mActiveEdgeMode = J.EActiveEdgeMode_CollideWithAll;
  const overlapSettings = new J.CollideShapeSettings();
  overlapSettings.mBackFaceMode = bothSides;

  /** @type {(shape: Jolt.Shape, pose: Pose) => Jolt.RMat44} */
  function centreOf(shape, { position, rotation }) {
    const centre = add(position, rotate(rotation, fromVec(shape.GetCenterOfMass())));
    return J.RMat44.prototype.sRotationTranslation(quat(rotation), point(centre));
  }

  /**
   * @param {Jolt.Shape} shape @param {Jolt.ShapeCastSettings} settings
   * @param {Pose} pose @param {Vec} direction @param {number} reach @param {Accept} accept
   */
  function castShape(shape, settings, pose, direction, reach, accept) {
    const cast = scratch.own(new J.RShapeCast(shape, vec(ONE), centreOf(shape, pose), vec(scale(direction, reach))));
    const collector = scratch.own(new J.CastShapeAllHitCollisionCollector());
    system.GetNarrowPhaseQuery().CastShape(cast, settings, point(ZERO), collector, ...everything);
    /** @type {EngineHit[]} */
    const hits = [];
    for (let i = 0; i < collector.mHits.size(); i++) {
      const hit = collector.mHits.at(i);
      const part = contacts.partOf(hit.mBodyID2, hit.mSubShapeID2);
      if (!accept(part)) continue;
      const normal = unit(scale(fromVec(hit.mPenetrationAxis), -1));
      hits.push({ part, distance: hit.mFraction * reach, point: fromVec(hit.mContactPointOn2), normal });
    }
    return nearest(hits);
  }

  /** @type {Engine["raycast"]} */
  const raycast = scratch.scoped((origin, direction, reach, accept) => {
    const ray = scratch.own(new J.RRayCast(point(origin), vec(scale(direction, reach))));
    const collector = scratch.own(new J.CastRayAllHitCollisionCollector());
    system.GetNarrowPhaseQuery().CastRay(ray, raySettings, collector, ...everything);
    collector.Sort();
    for (let i = 0; i < collector.mHits.size(); i++) {
      const hit = collector.mHits.at(i);
      const part = contacts.partOf(hit.mBodyID, hit.mSubShapeID2);
      if (!accept(part)) continue;
      const distance = hit.mFraction * reach;
      const at = add(origin, direction, distance);
      const normal = contacts.holderOf(hit.mBodyID).native.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point(at));
      return { part, distance, point: at, normal: fromVec(normal) };
    }
    return undefined;
  });

  return {
    raycast,

    sweep: scratch.scoped((part, ...motion) => castShape(build.shape(part), partSettings, ...motion)),

    sweepProbe: scratch.scoped((probe, ...motion) => {
      const shape = build.probe(probe.shape);
      const hit = castShape(shape, probeSettings, probe, ...motion);
      shape.Release();
      return hit;
    }),

    overlap: scratch.scoped((probe) => {
      const shape = build.probe(probe.shape);
      const collector = scratch.own(new J.CollideShapeAllHitCollisionCollector());
      const query = system.GetNarrowPhaseQuery();
      const centre = centreOf(shape, probe);
      query.CollideShape(shape, vec(ONE), centre, overlapSettings, point(ZERO), collector, ...everything);
      shape.Release();
      return Array.from({ length: collector.mHits.size() }, (_, i) => {
        const hit = collector.mHits.at(i);
        return contacts.partOf(hit.mBodyID2, hit.mSubShapeID2);
      });
    }),
  };
}
