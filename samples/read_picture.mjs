// Usage: node read_picture.mjs PLAN PICTURE
// Prints the text of a PGM or PPM picture with no comment in its header.
import { readFile } from "node:fs/promises";
import { Reader } from "ocrc";

const [plan, picture] = process.argv.slice(2);
const file = await readFile(picture);
const found = /^P[56]\s+(\d+)\s+(\d+)\s+255\s/.exec(file.toString("latin1", 0, 64));
if (!found) throw new Error(`${picture} is not an 8-bit PGM or PPM picture.`);
const [header, width, height] = found;

const reader = await Reader.open(plan);
const page = await reader.read({ width: +width, height: +height, data: file.subarray(header.length) });
for (const line of page.lines) console.log(line.text);
