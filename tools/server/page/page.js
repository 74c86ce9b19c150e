import { convert, pictureOf, read, serverInfo } from "./client.js";
import { element, showDocument } from "./document.js";
import { showSheet, toneOf, zoomBy } from "./sheet.js";

const $ = id => document.getElementById(id);

const STAGES = [
  ["decode", "Decode", "#8b95a5"],
  ["det", "Detect", "#1a7fd4"],
  ["boxes", "Boxes", "#e69500"],
  ["rec", "Recognise", "#1f9d6b"],
];

let shown = null;  // { file, pages, times, index }
let loading = null;
let running = 0;

// Shows that the page is busy, and any failure that `signal` has not made pointless.
async function attempt(work, signal) {
  $("problem").hidden = true;
  document.body.classList.toggle("busy", ++running > 0);
  try {
    await work();
  } catch (error) {
    if (signal?.aborted) return;
    $("problem").textContent = error.message;
    $("problem").hidden = false;
  } finally {
    document.body.classList.toggle("busy", --running > 0);
  }
}

// Takes the place of any load that is still running.
function load(prepare) {
  loading?.abort();
  loading = new AbortController();
  const { signal } = loading;
  attempt(async () => {
    const next = await prepare(signal);
    const blob = await pictureOf(next.file, next.index + 1, signal);
    if (!signal.aborted) show(next, blob);
  }, signal);
}

function openFiles(files) {
  const [file] = files;
  if (!file) return;
  const count = files.length;
  load(async signal => {
    if (count > 1) throw new Error(`That is ${count} files. Give one at a time.`);
    return { file, index: 0, ...await read(file, signal) };
  });
}

function turnPage(step) {
  load(() => ({ ...shown, index: shown.index + step }));
}

function duration(ms) {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0)} ms`;
}

function showTimes(times) {
  $("total").replaceChildren(element("b", duration(times.total)), " on the server, ",
                             element("b", duration(times.trip)), " there and back");
  $("shares").replaceChildren();
  $("stages").replaceChildren();
  for (const [name, label, colour] of STAGES) {
    const share = $("shares").appendChild(element("div"));
    const item = $("stages").appendChild(element("li", label));
    item.append(element("b", duration(times[name])));
    share.style.flex = 1000 * times[name];
    for (const one of [share, item]) one.style.setProperty("--tone", colour);
  }
}

function showLines({ lines, unread }) {
  $("count").textContent = lines.length === 1 ? "1 line" : `${lines.length} lines`;
  if (unread.length > 0) {
    const scripts = [...new Set(unread.map(line => line.script))].join(", ");
    $("count").textContent += `; ${unread.length} unread, in ${scripts}`;
  }
  $("copy").disabled = lines.length === 0;
  $("lines").replaceChildren();
  lines.forEach((line, index) => {
    const item = $("lines").appendChild(element("li"));
    item.append(element("bdi", line.text));
    item.classList.add(toneOf(line));
    item.classList.toggle("new-block", index > 0 && line.block !== lines[index - 1].block);
    Object.assign(item.dataset, { line: index, score: line.score.toFixed(2) });
  });
  $("lines").scrollTo(0, 0);
}

function show(next, blob) {
  shown = next;
  const { file, pages, index, times } = shown;
  $("welcome").hidden = true;
  $("result").hidden = false;
  $("name").textContent = file.name;
  $("pager").hidden = pages.length === 1;
  $("place").textContent = `${index + 1} of ${pages.length}`;
  $("previous").disabled = index === 0;
  $("next").disabled = index === pages.length - 1;
  showSheet(pages[index], blob);
  showDocument($("document"), pages[index], $("picture").src);
  showLines(pages[index]);
  showTimes(times);
}

function showView(name) {
  for (const view of ["document", "lines"]) {
    $(view).hidden = view !== name;
    $(`show-${view}`).ariaPressed = view === name;
  }
}

async function copyText() {
  const view = $($("lines").hidden ? "document" : "lines");
  const text = view === $("document")
    ? view.innerText : shown.pages[shown.index].lines.map(line => line.text).join("\n");
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {  // plain HTTP from another machine has no clipboard API
    getSelection().selectAllChildren(view);
    document.execCommand("copy");
  }
  $("copy").textContent = "Copied";
  setTimeout(() => $("copy").replaceChildren("Copy text"), 1200);
}

async function download({ format, extension }) {
  const { file } = shown;
  const link = element("a");
  link.href = URL.createObjectURL(await convert(file, format));
  link.download = `${file.name.replace(/\.[^.]*$/, "")}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The boxes of the line or the block that an event is on, and then its places in the text.
function partners(event) {
  const own = event.target.closest("[data-line], [data-lines]");
  const indices = (own?.dataset.line ?? own?.dataset.lines)?.split(" ").filter(Boolean) ?? [];
  if (indices.length === 0) return [[], []];
  const blocks = $("document").querySelectorAll(`[data-lines~="${indices[0]}"]`);
  const text = $("lines").hidden ? [...blocks].slice(-1) : [$("lines").children[indices[0]]];
  return [indices.map(index => $("boxes").children[index]), text];
}

$("result").onmouseover = $("result").onmouseout = event => {
  for (const one of partners(event).flat()) one.classList.toggle("on", event.type === "mouseover");
};
$("stage").onclick = event => partners(event)[1][0]?.scrollIntoView({ block: "nearest" });
$("lines").onclick = $("document").onclick = event =>
  partners(event)[0][0]?.scrollIntoView({ block: "nearest" });
$("show-document").onclick = () => showView("document");
$("show-lines").onclick = () => showView("lines");

$("open").onclick = $("welcome").onclick = () => $("chooser").click();
$("chooser").onchange = ({ target }) => {
  openFiles(target.files);
  target.value = "";  // or the same file could not be chosen twice
};
document.onpaste = event => openFiles(event.clipboardData.files);
document.ondragover = document.ondragleave = document.ondrop = event => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type === "drop") openFiles(event.dataTransfer.files);
};

$("previous").onclick = () => turnPage(-1);
$("next").onclick = () => turnPage(1);
$("smaller").onclick = () => zoomBy(1 / Math.SQRT2);
$("larger").onclick = () => zoomBy(Math.SQRT2);
$("show-boxes").onchange = ({ target }) => $("boxes").classList.toggle("off", !target.checked);
$("copy").onclick = () => attempt(copyText);
$("formats").onbeforetoggle = ({ target }) => {
  const { bottom, right } = $("download").getBoundingClientRect();
  Object.assign(target.style, { top: `${bottom + 4}px`, right: `${innerWidth - right}px` });
};
for (const button of $("formats").children) {
  button.onclick = () => {
    $("formats").hidePopover();
    attempt(() => download(button.dataset));
  };
}

attempt(async () => {
  const { model, devices } = await serverInfo();
  const several = devices.length > 1 ? ` and ${devices.length - 1} more` : "";
  $("server").textContent = `${model} on ${devices[0].name}${several}`;
});
