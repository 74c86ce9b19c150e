// The package's interface in Node. test_node.py runs this in a folder with the files that it names.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { OcrcError, Reader } from "ocrc";

const PLAN = "app.ocrplan";
const TEXT = process.env.PAGE_TEXT;
const GREY = readFileSync("page.grey");
const width = Number(process.env.PAGE_WIDTH);
const PAGE = { width, height: GREY.length / width, data: GREY };

const textOf = (page) => page.lines.map((line) => `${line.text}\n`).join("");
const white = (width, height) => ({ width, height, data: new Uint8Array(width * height).fill(255) });

async function opened(context, plan = PLAN, options = {}) {
  const reader = await Reader.open(plan, options);
  context.after(() => reader.close());
  return reader;
}

function fails(promise, status, message) {
  return assert.rejects(promise, (error) => {
    assert.ok(error instanceof OcrcError, error.stack);
    assert.match(error.message, message);
    assert.equal(error.status, status);
    return true;
  });
}

test("a plan is a path, a URL, a Blob, a Response or bytes, which stay the caller's", async (t) => {
  const bytes = new Uint8Array(readFileSync(PLAN));
  const shifted = Buffer.concat([Buffer.of(1), bytes]).subarray(1);
  const plans = [PLAN, pathToFileURL(PLAN), new Blob([bytes]), new Response(bytes)];
  for (const plan of [...plans, bytes.buffer, bytes, shifted]) {
    assert.equal(textOf(await (await opened(t, plan, { threads: 1 })).read(PAGE)), TEXT);
  }
});

test("a wrong plan is refused", async () => {
  const bytes = readFileSync(PLAN);
  await fails(Reader.open("absent.ocrplan"), "FILE_ERROR", /absent\.ocrplan/);
  await fails(Reader.open(new Response("", { status: 404 })), "FILE_ERROR", /404/);
  await fails(Reader.open(7), "INVALID_ARGUMENT", /must be bytes/);
  await fails(Reader.open(new Uint8Array(0)), "BAD_PLAN", /plan/);
  await fails(Reader.open(Buffer.from("<!doctype html>".repeat(9))), "BAD_PLAN", /plan/);
  await fails(Reader.open(bytes.subarray(0, bytes.length / 2)), "BAD_PLAN", /plan/);
  bytes[bytes.length >> 1] ^= 1;
  await fails(Reader.open(bytes), "BAD_PLAN", /damaged/);
  await fails(Reader.open("relu.ocrplan"), "INVALID_ARGUMENT", /plain network/);
  await fails(Reader.open("gpu.ocrplan"), "UNSUPPORTED", /--target cpu/);
});

test("grey, RGB and RGBA read alike", async (t) => {
  const reader = await opened(t);
  for (const channels of [1, 3, 4]) {
    const data = Uint8ClampedArray.from({ length: GREY.length * channels }, (_, at) =>
      at % channels === 3 ? 255 : GREY[Math.floor(at / channels)]);
    assert.equal(textOf(await reader.read({ ...PAGE, data })), TEXT);
  }
});

test("any number of threads gives the same page", async (t) => {
  const pages = [];
  for (const threads of [1, 2, 5]) {
    const reader = await opened(t, PLAN, { threads });
    assert.equal(reader.threads, threads);
    pages.push(await reader.read(PAGE, { characters: true }));
  }
  assert.equal(textOf(pages[0]), TEXT);
  assert.deepEqual(pages.slice(1), [pages[0], pages[0]]);
});

test("calls overlap, and each has the pixels as they were when it was made", async (t) => {
  const reader = await opened(t);
  const picture = { ...PAGE, data: new Uint8Array(GREY) };
  const first = reader.read(picture);
  picture.data.fill(255);
  const pages = await Promise.all([first, reader.read(picture), reader.read(PAGE)]);
  assert.deepEqual(pages.map(textOf), [TEXT, "", TEXT]);
});

test("a wrong picture or option is refused, and the reader goes on", async (t) => {
  const reader = await opened(t);
  const wrong = (picture, options, message) =>
    fails(reader.read(picture, options), "INVALID_ARGUMENT", message);
  await wrong(undefined, {}, /Node decodes no pictures/);
  await wrong("page.png", {}, /Node decodes no pictures/);
  await wrong(white(0, 4), {}, /0x4/);
  await wrong({ ...white(3, 2), width: 1.5, height: 4 }, {}, /whole pixels/);
  await wrong({ ...PAGE, height: PAGE.height + 1 }, {}, /1, 3 or 4/);
  await wrong({ ...PAGE, data: new Float32Array(GREY) }, {}, /Uint8Array/);
  await fails(reader.read(white(300_000, 1)), "TOO_LARGE", /300000/);
  await wrong(PAGE, null, /an object/);
  await wrong(PAGE, { word: true }, /no option "word".*words/);
  await wrong(PAGE, { words: "no" }, /words must be/);
  await wrong(PAGE, { order: "toString" }, /one of auto/);
  await wrong(PAGE, { skip: "retry" }, /an array/);
  await wrong(PAGE, { allow: "a\0b" }, /zero character/);
  await wrong(PAGE, { allow: "漢", deny: " " }, /allow/);
  for (const lineThreshold of [-1, 2, NaN, "0.5"]) await wrong(PAGE, { lineThreshold }, /0 to 1/);
  await wrong(PAGE, { regions: [{ left: -1, top: 0, width: 9, height: 9 }] }, /whole pixels/);
  await wrong(PAGE, { regions: [{ left: 0, top: 0, width: 0, height: 9 }] }, /empty/);
  await wrong(PAGE, { detectOnly: true, words: true }, /excludes/);
  await wrong(PAGE, { detectOnly: true, recognizeOnly: true }, /excludes/);
  await fails(Reader.open(PLAN, { threads: 0 }), "INVALID_ARGUMENT", /threads must be/);
  assert.deepEqual((await reader.read(white(1, 1), { words: undefined })).lines, []);
  assert.equal(textOf(await reader.read(PAGE)), TEXT);
});

test("memory is bounded and reused, and running out of it does no harm", async (t) => {
  const reader = await opened(t, PLAN, { memoryMiB: 32, threads: 2 });
  await fails(reader.read(white(7000, 7000)), "OUT_OF_MEMORY", /32 MiB.*memoryMiB/);
  await fails(reader.read(white(4500, 4500)), "OUT_OF_MEMORY", /32 MiB.*memoryMiB/);
  const regions = [{ left: 0, top: 0, width: 32, height: 32 }];
  for (let i = 0; i < 40; ++i) await reader.read(white(1000, 1000), { regions });
  assert.equal(textOf(await reader.read(PAGE)), TEXT);
});

test("closing fails the calls that wait, and those that follow", async (t) => {
  const reader = await opened(t);
  const waiting = reader.read(PAGE);
  await null; // by then the worker has been asked
  reader.close();
  await fails(waiting, "CLOSED", /closed/);
  await fails(reader.read(PAGE), "CLOSED", /closed/);
});
