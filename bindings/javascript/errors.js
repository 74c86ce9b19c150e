/**
 * Those of ocrc.h that can happen here, and CLOSED for a reader that has been closed or has stopped.
 * @typedef {"INVALID_ARGUMENT" | "OUT_OF_MEMORY" | "FILE_ERROR" | "BAD_PLAN" | "UNSUPPORTED"
 *   | "TOO_LARGE" | "CLOSED"} Status
 */

/** Every failure of this package. Its message says what to do. */
export class OcrcError extends Error {
  /**
   * @param {Status} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.name = "OcrcError";
    /** @readonly */
    this.status = status;
  }
}

/** @param {string} message */
export function invalid(message) {
  return new OcrcError("INVALID_ARGUMENT", message);
}

/** @param {unknown} thrown */
export function messageOf(thrown) {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
