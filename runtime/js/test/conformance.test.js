// One process runs every suite, so that the binary is built and each engine is compiled once.
import "./shapes.js";
import "./concave.js";
import "./house.js";
import "./bodies.js";
import "./contacts.js";
import "./joints.js";
import "./characters.js";
import "./waking.js";
import "./resting.js";
import "./heightfields.js";
import "./faces.js";
import "./capacity.js";
import "./prefabs.js";
import "./fracture.js";
import "./loader.js";
