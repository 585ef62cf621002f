// Checks a scene against the description that the Go types give, and fills in defaults from it.

import { OBJECTS } from "./description.js";
import { damaged } from "./fault.js";

/**
 * @typedef {{kind: "boolean" | "raw"}
 *   | {kind: "integer" | "number", min?: number, max?: number, table?: string}
 *   | {kind: "string", words?: string[]}
 *   | {kind: "tuple", length: number, item: ValueType}
 *   | {kind: "list" | "map" | "optional", item: ValueType}
 *   | {kind: "object", name: string}} ValueType
 */
/** @typedef {ValueType & {required?: boolean, default?: unknown}} Field */

const NULLABLE = ["list", "map", "optional", "raw"];

/** Each object's fields by key. A Map has no inherited keys, such as toString, for a file to hit upon. */
const FIELDS = new Map(Object.entries(OBJECTS).map(([name, fields]) => [name, new Map(Object.entries(fields))]));

/** Each object's required keys. */
const REQUIRED = new Map(
  Object.entries(OBJECTS).map(([name, fields]) => [name, Object.keys(fields).filter((key) => fields[key].required)]),
);

/** @type {(value: unknown) => boolean} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(value: unknown) => string} */
const show = (value) => (typeof value === "number" ? String(value) : JSON.stringify(value).slice(0, 40));

/**
 * Throws the first fault in the types, ranges, words and indexes of a parsed scene. It removes
 * each null and -1 that stands for a key left out, so that its users meet only one spelling.
 * @param {Record<string, any>} scene
 */
export function checkValues(scene) {
  const checker = new Checker();
  checker.object("Scene", scene);
  for (const [table, { index, pointer }] of checker.highest) {
    if (index >= (scene[table]?.length ?? 0)) throw damaged("index", pointer, `is ${index}, which does not exist`);
  }
}

class Checker {
  /** The keys down to the value being checked. @type {(string | number)[]} */
  path = [];
  /**
   * The highest index into each table. A table may follow its users, so they are checked last.
   * @type {Map<string, {index: number, pointer: string}>}
   */
  highest = new Map();

  pointer() {
    return this.path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  }

  /** @param {string} code @param {unknown} value @param {string} wanted */
  fault(code, value, wanted) {
    return damaged(code, this.pointer(), `is ${show(value)}, not ${wanted}`);
  }

  /** @param {string | number} key @param {ValueType} type @param {unknown} value */
  below(key, type, value) {
    this.path.push(key);
    this.value(type, value);
    this.path.pop();
  }

  /** @param {ValueType} type @param {any} value @returns {void} */
  value(type, value) {
    switch (type.kind) {
      case "boolean":
        if (typeof value !== "boolean") throw this.fault("type", value, "true or false");
        return;
      case "integer":
      case "number":
        return this.number(type, value);
      case "string":
        if (typeof value !== "string") throw this.fault("type", value, "a string");
        if (type.words?.includes(value) === false) throw this.fault("word", value, `one of ${type.words.join(", ")}`);
        return;
      case "tuple":
        return this.list(type.item, value, type.length);
      case "list":
        return this.list(type.item, value);
      case "optional":
        return this.value(type.item, value);
    }
    if (!isObject(value)) throw this.fault("type", value, "an object");
    if (type.kind === "object") this.object(type.name, value);
    if (type.kind === "map") for (const key of Object.keys(value)) this.below(key, type.item, value[key]);
  }

  /** @param {ValueType} item @param {unknown} list @param {number} [length] */
  list(item, list, length) {
    if (!Array.isArray(list)) throw this.fault("type", list, "a list");
    const wanted = length ?? list.length;
    for (let i = 0; i < Math.min(wanted, list.length); i++) this.below(i, item, list[i]);
    if (list.length !== wanted) throw this.fault("type", list, `a list of ${wanted}`);
  }

  /** @param {Extract<ValueType, {kind: "integer" | "number"}>} type @param {unknown} value */
  number({ kind, min = -Infinity, max = Infinity, table }, value) {
    if (typeof value !== "number") throw this.fault("type", value, "a number");
    const x = kind === "number" ? Math.fround(value) : value;
    if (!Number.isFinite(x)) throw this.fault("range", value, "within the range of a float32");
    if (kind === "integer" && !Number.isInteger(x)) throw this.fault("type", value, "an integer");
    if (x < min || x > max) {
      if (table) throw this.fault("index", value, `an index into ${table}`);
      throw this.fault("range", value, max === Infinity ? `at least ${min}` : `from ${min} to ${max}`);
    }
    if (table && x > (this.highest.get(table)?.index ?? -1)) this.highest.set(table, { index: x, pointer: this.pointer() });
  }

  /** @param {string} name @param {Record<string, unknown>} object */
  object(name, object) {
    const fields = FIELDS.get(name);
    for (const key of Object.keys(object)) {
      const field = fields?.get(key);
      const value = object[key];
      if (!field) continue;
      if (standsForNone(field, value)) delete object[key];
      else if (value !== field.default || "table" in field) this.below(key, field, value);
    }
    const missing = REQUIRED.get(name)?.find((key) => object[key] === undefined);
    if (missing) throw damaged("missing", `${this.pointer()}/${missing}`, "is missing");
  }
}

/** @type {(field: Field, value: unknown) => boolean} */
function standsForNone(field, value) {
  if (field.required) return false;
  if (value === null) return NULLABLE.includes(field.kind);
  if (field.default !== -1 || typeof value !== "number") return false;
  return (field.kind === "number" ? Math.fround(value) : value) === -1;
}

/**
 * Returns a copy of a checked object with every key of its type, and no other. An index that is left out is -1.
 * @param {string} name of the type in the description
 * @param {Record<string, any>} [object]
 * @returns {any}
 */
export function withDefaults(name, object = {}) {
  /** @type {Record<string, unknown>} */
  const full = {};
  for (const [key, field] of FIELDS.get(name) ?? []) full[key] = filled(field, object[key] ?? field.default);
  return full;
}

/** @type {(type: ValueType, value: any) => unknown} */
function filled(type, value) {
  if (value === null) return null;
  switch (type.kind) {
    case "object":
      return withDefaults(type.name, value);
    case "optional":
      return filled(type.item, value);
    case "list":
    case "tuple":
      return value.map((/** @type {unknown} */ item) => filled(type.item, item));
    case "map":
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(type.item, item)]));
    default:
      return value;
  }
}
