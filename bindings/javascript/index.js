// ocrc for browsers and Node. See README.md.
import { messageOf, OcrcError } from "./errors.js";
import { bytesOf, snapshotOf } from "./inputs.js";
import { Link, mayShareMemory } from "./link.js";
import { openSettings, readSettings } from "./options.js";

export { OcrcError };

/** @typedef {import("./errors.js").Status} Status */
/** @typedef {import("./inputs.js").Picture} Picture */
/** @typedef {import("./inputs.js").Pixels} Pixels */
/** @typedef {import("./inputs.js").Plan} Plan */
/** @typedef {import("./options.js").InstructionSet} InstructionSet */
/** @typedef {import("./options.js").OpenOptions} OpenOptions */
/** @typedef {import("./options.js").ReadOptions} ReadOptions */
/** @typedef {import("./options.js").Region} Region */

/** @typedef {[x: number, y: number]} Point */

/**
 * @typedef {object} Span
 * @property {string} text
 * @property {number} score The mean probability of its characters.
 * @property {[Point, Point, Point, Point]} box Clockwise; the text runs from the first to the second.
 */

/** @typedef {Span & {characters?: Span[]}} Word */

/**
 * @typedef {object} Placing
 * @property {Point[]} [outline] Of a curved line: along its top, and back along its bottom.
 * @property {number} block Its column, paragraph or table.
 * @property {number} row Shared by the lines of a block that stand side by side.
 * @property {boolean} vertical Upright characters, one below another.
 * @property {"pixels"} origin
 * @property {number} [region] Its place in the option `regions`.
 */

/** @typedef {Span & Placing & {words?: Word[]}} Line */

/**
 * A line in a script that the plan cannot read.
 * @typedef {object} Unread
 * @property {[Point, Point, Point, Point]} box
 * @property {string} script ISO 15924, such as "Cyrl".
 * @property {string} [language] Where the plan lacks only its letters: "vi", with "Latn".
 * @property {number} [region] Its place in the option `regions`.
 */

/**
 * @typedef {object} Page
 * @property {number} width
 * @property {number} height
 * @property {0 | 90 | 180 | 270} turn How far the page was found turned clockwise.
 * @property {true} [short_of_memory] It was read in smaller tiles, so boxes may differ.
 * @property {Line[]} lines In reading order.
 * @property {Unread[]} unread Found, but not among the lines.
 */

/** Reads pictures with one plan, in a worker of its own. */
export class Reader {
  #link;

  /**
   * @private
   * @param {Link} link
   * @param {number} threads
   * @param {InstructionSet} instructionSet
   */
  constructor(link, threads, instructionSet) {
    this.#link = link;
    /** @readonly */
    this.threads = threads;
    /** @readonly */
    this.instructionSet = instructionSet;
  }

  /**
   * @param {Plan} plan From `ocrc compile --target cpu`.
   * @param {OpenOptions} [options]
   */
  static async open(plan, options = {}) {
    const settings = openSettings(options, mayShareMemory);
    const bytes = await bytesOf(plan);
    /** @type {Link | undefined} */
    let link;
    try {
      link = new Link();
      const chosen = await link.ask({ plan: bytes, settings }, bytes.buffer);
      return new Reader(link, settings.threads, /** @type {InstructionSet} */ (chosen));
    } catch (thrown) {
      link?.close();
      if (thrown instanceof OcrcError) throw thrown;
      throw new OcrcError(
        "UNSUPPORTED",
        `no worker could be started: ${messageOf(thrown)} Serve the package from the page's origin.`,
      );
    }
  }

  /**
   * Calls may overlap, and are served one at a time. The picture is copied at once.
   * @param {Picture} picture
   * @param {ReadOptions} [options]
   * @returns {Promise<Page>}
   */
  async read(picture, options = {}) {
    const settings = readSettings(options);
    const snapshot = await snapshotOf(picture);
    const given = "data" in snapshot ? snapshot.data.buffer : snapshot;
    return JSON.parse(await this.#link.ask({ picture: snapshot, settings }, given));
  }

  /** Ends the worker and frees its memory. Calls that are not done fail with CLOSED. */
  close() {
    this.#link.close();
  }
}
