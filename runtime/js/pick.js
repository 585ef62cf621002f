/**
 * Looks up a caller's name, and lists the choices if it is wrong.
 * @template T @param {string} kind @param {Map<string, T>} choices @param {string} name @returns {T}
 */
export function pick(kind, choices, name) {
  const choice = choices.get(name);
  if (choice !== undefined) return choice;
  const names = [...choices.keys()].join(", ") || "none";
  throw new Error(`there is no ${kind} ${JSON.stringify(name)}; the choices are: ${names}`);
}
