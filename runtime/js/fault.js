/** Why a file was refused. Its code and its pointer are those of fixtures/README.md, while its message may change. */
export class Fault extends Error {
  /** @param {string} code @param {string} pointer a JSON pointer @param {string} message */
  constructor(code, pointer, message) {
    super(message);
    this.code = code;
    this.pointer = pointer;
  }
}

/**
 * A fault that publishing again mends. Its message goes on from its pointer.
 * @type {(code: string, pointer: string, problem: string) => Fault}
 */
export function damaged(code, pointer, problem) {
  return new Fault(code, pointer, `${pointer || "it"} ${problem}; publish the scene again`);
}

/** @type {(pointer: string, id: number) => Error} */
export const dangling = (pointer, id) => damaged("reference", pointer, `is the ID ${id}, which does not exist`);
