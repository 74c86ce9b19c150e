// Checks the caller's options, and turns them into the numbers of ocrc.h.
import { invalid } from "./errors.js";

/**
 * @typedef {object} OpenOptions
 * @property {number} [threads] The most that compute at once. By default one for each core, up to
 *   8. A page that is not cross-origin isolated gets one.
 * @property {InstructionSet} [instructionSet] By default the best that is present.
 * @property {number} [memoryMiB] The most memory to take, from 16 to 2048. Default 1024.
 */

/** @typedef {typeof INSTRUCTION_SETS[number]} InstructionSet */

/** @typedef {{left: number, top: number, width: number, height: number}} Region */

/**
 * They mean what they do for `ocrc read`. A threshold is by default the plan's.
 * @typedef {object} ReadOptions
 * @property {boolean} [words] Give each line's words.
 * @property {boolean} [characters] Give each word's characters too.
 * @property {string} [allow] Read only these characters, and spaces.
 * @property {string} [deny] Never read these characters.
 * @property {readonly Region[]} [regions] Read only these parts, in whole pixels.
 * @property {keyof typeof ORDERS} [order]
 * @property {readonly (keyof typeof STAGES)[]} [skip] Switch off these stages of reading.
 * @property {boolean} [noTurning] Take the page to be upright.
 * @property {boolean} [detectOnly] Find boxes, and read no text.
 * @property {boolean} [recognizeOnly] Read the picture as one line.
 * @property {number} [pixelThreshold] A pixel is text above this probability.
 * @property {number} [boxThreshold] Keep a box whose mean probability reaches this.
 * @property {number} [lineThreshold] Keep a line whose score reaches this.
 * @property {number} [unclipRatio] How much each box grows.
 * @property {number} [squeeze] Read lines at this fraction of their width.
 */

const INSTRUCTION_SETS = /** @type {const} */ (["wasm-dot", "wasm-relaxed", "wasm-simd"]);
const ORDERS = { "auto": 0, "rows": 1, "vertical-rtl": 2, "vertical-ltr": 3 };
const STAGES = {
  "find": 0x100,
  "stacks": 0x200,
  "curves": 0x2000,
  "ink": 0x4000,
  "small-print": 0x400,
  "shape": 0x8000,
  "scripts": 0x10000,
  "turn": 0x4,
  "retry": 0x800,
  "order": 0x1000,
};
const [READ_WORDS, READ_DETECT_ONLY] = [1, 2];
const [JSON_WORDS, JSON_CHARACTERS, JSON_REGIONS] = [1, 2, 4];

/** @typedef {{wanted: string, holds: (value: unknown) => boolean}} Rule */

/** @type {(least: number, most: number) => Rule} */
const between = (least, most) => ({
  wanted: `a number from ${least} to ${most}`,
  holds: (value) => typeof value === "number" && value >= least && value <= most,
});

/** @type {(least: number, most: number) => Rule} */
const whole = (least, most) => ({
  wanted: `a whole number from ${least} to ${most}`,
  holds: (value) => Number.isInteger(value) && between(least, most).holds(value),
});

/** @type {(names: readonly unknown[]) => Rule} */
const oneOf = (names) => ({
  wanted: `one of ${names.join(", ")}`,
  holds: (value) => names.includes(value),
});

/** @type {(rule: Rule) => Rule} */
const listOf = (rule) => ({
  wanted: `an array, with each element ${rule.wanted}`,
  holds: (value) => Array.isArray(value) && Array.from(value).every(rule.holds),
});

/** @type {(region: Region) => number[]} */
const numbersOf = (region) => [region.left, region.top, region.width, region.height];

const FLAG = oneOf([true, false]);
/** @type {Rule} */
const TEXT = {
  wanted: "a string with no zero character",
  holds: (value) => typeof value === "string" && !value.includes("\0"),
};
/** @type {Rule} */
const REGION = {
  wanted: "{left, top, width, height} in whole pixels from 0",
  holds: (value) => numbersOf(Object(value)).every(whole(0, 2 ** 31 - 1).holds),
};

/** @type {Record<keyof OpenOptions, Rule>} */
const OPEN_RULES = {
  threads: whole(1, 64),
  instructionSet: oneOf(INSTRUCTION_SETS),
  memoryMiB: whole(16, 2048),
};

/** @type {Record<keyof ReadOptions, Rule>} */
const READ_RULES = {
  words: FLAG,
  characters: FLAG,
  allow: TEXT,
  deny: TEXT,
  regions: listOf(REGION),
  order: oneOf(Object.keys(ORDERS)),
  skip: listOf(oneOf(Object.keys(STAGES))),
  noTurning: FLAG,
  detectOnly: FLAG,
  recognizeOnly: FLAG,
  pixelThreshold: between(0, 1),
  boxThreshold: between(0, 1),
  lineThreshold: between(0, 1),
  unclipRatio: between(0, 16),
  squeeze: between(0.1, 4),
};

/** @type {(options: unknown, rules: Record<string, Rule>) => void} */
function check(options, rules) {
  if (typeof options !== "object" || options === null) throw invalid("options must be an object.");
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw invalid(`there is no option "${name}". Choose from: ${Object.keys(rules).join(", ")}.`);
    }
    if (value !== undefined && !rules[name].holds(value)) {
      throw invalid(`${name} must be ${rules[name].wanted}.`);
    }
  }
}

/**
 * @param {OpenOptions} options
 * @param {boolean} mayShareMemory Without that there can be no second thread.
 */
export function openSettings(options, mayShareMemory) {
  check(options, OPEN_RULES);
  const usual = Math.min(globalThis.navigator?.hardwareConcurrency || 1, 8);
  return {
    threads: mayShareMemory ? (options.threads ?? usual) : 1,
    instructionSet: options.instructionSet,
    memoryMiB: options.memoryMiB ?? 1024,
  };
}

/** @param {ReadOptions} options */
export function readSettings(options) {
  check(options, READ_RULES);
  const { words, characters, allow = "", deny = "", regions = [], skip = [] } = options;
  const { pixelThreshold, boxThreshold, unclipRatio, squeeze, lineThreshold } = options;
  if (options.detectOnly && (words || characters || allow || deny)) {
    throw invalid("detectOnly reads no text, so it excludes allow, deny, words and characters.");
  }
  if (options.recognizeOnly && (options.detectOnly || regions.length > 0)) {
    throw invalid("recognizeOnly reads the whole picture, so it excludes detectOnly and regions.");
  }
  return {
    isOneLine: options.recognizeOnly ?? false,
    flags:
      (words || characters ? READ_WORDS : 0) |
      (options.detectOnly ? READ_DETECT_ONLY : 0) |
      (options.noTurning ? STAGES.turn : 0) |
      skip.reduce((flags, stage) => flags | STAGES[stage], 0),
    order: ORDERS[options.order ?? "auto"],
    // To the runtime, zero is the default, and a negative number is zero.
    thresholds: Float32Array.from(
      [pixelThreshold, boxThreshold, unclipRatio, squeeze, lineThreshold],
      (given) => (given === 0 ? -1 : (given ?? 0)),
    ),
    allow,
    deny,
    regions: Uint32Array.from(regions.flatMap(numbersOf)),
    jsonFlags:
      (words ? JSON_WORDS : 0) |
      (characters ? JSON_CHARACTERS : 0) |
      (regions.length > 0 ? JSON_REGIONS : 0),
  };
}
