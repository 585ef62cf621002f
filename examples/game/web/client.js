// Joins the match. The player is drawn ahead of the server, and everyone else a little behind it.
import { startControls } from "./controls.js";
import { startPrediction } from "./prediction.js";
import { startView } from "./view.js";

/** @import {Input, Snapshot} from "./messages.js" */

/** Others are drawn so many seconds in the past, so that there is a snapshot on each side. */
const DELAY = 0.1;
/** A hidden tab does not catch up on more seconds than this. */
const LONGEST_PAUSE = 0.25;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const status = /** @type {HTMLElement} */ (document.querySelector("#status"));
const [prediction, view] = await Promise.all([startPrediction(), startView(canvas)]);
const controls = startControls(canvas, prediction.world.scene.inputs);
const socket = new WebSocket(`ws://${location.host}/play`);

const clock = () => performance.now() / 1000;
/** The last second's, oldest first. @type {Snapshot[]} */
let snapshots = [];
let lastArrival = 0;
/** The server's time of the picture on the screen. A shot is judged at it. */
let drawnTime = 0;
let playedUntil = 0;
let sequence = 0;
let lastHit = "nothing";

/** @param {Snapshot} snapshot */
function receive(snapshot) {
  if (snapshots.length === 0) requestAnimationFrame(drawFrame);
  snapshots = [...snapshots.filter(({ time }) => time > snapshot.time - 1), snapshot];
  lastArrival = clock();
  for (const shot of snapshot.shots ?? []) {
    view.showTracer(shot);
    if (shot.shooter === snapshot.you) lastHit = `${shot.path} ${shot.bone}`;
  }
  const [me] = snapshot.players.filter(({ id }) => id === snapshot.you);
  const error = prediction.correct(me, snapshot.time);
  if (error === undefined) return;
  status.textContent = [
    "Click to aim. WASD walks, Space jumps, and the mouse shoots.",
    `Score ${me.score}; last hit ${lastHit}`,
    `At ${me.position.map((x) => x.toFixed(1)).join(" ")}; corrected by ${(error * 1000).toFixed(0)} mm`,
  ].join("\n");
}

function playInput() {
  const { walk, jump, aim } = controls.read(prediction.frame);
  /** @type {Input} */
  const input = { sequence: ++sequence, walk, jump, shot: aim && { direction: aim, time: drawnTime } };
  socket.send(JSON.stringify(input));
  prediction.play(input);
}

function drawFrame() {
  if (socket.readyState !== WebSocket.OPEN) return;
  const now = clock();
  playedUntil = Math.max(playedUntil, now - LONGEST_PAUSE);
  for (; playedUntil < now; playedUntil += prediction.frame) playInput();

  const newest = snapshots[snapshots.length - 1];
  drawnTime = Math.min(newest.time, newest.time + (now - lastArrival) - DELAY);
  const next = snapshots.findIndex(({ time }) => time >= drawnTime);
  view.placeOthers(snapshots[Math.max(next - 1, 0)], snapshots[next], drawnTime);
  view.draw(prediction.avatar.pose.position, controls.look, prediction.world.body("Machines/Lift").pose.position);
  requestAnimationFrame(drawFrame);
}

socket.addEventListener("message", ({ data }) => receive(JSON.parse(data)));
socket.addEventListener("close", ({ reason }) => (status.textContent = `Disconnected. ${reason}`));
