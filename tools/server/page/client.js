// The server's API. A key is kept in memory only.
let key = "";
let asking = null;

function askForKey() {
  const dialog = document.getElementById("key-dialog");
  const input = document.getElementById("key");
  document.getElementById("key-prompt").textContent =
    key ? "That key is wrong. Try again:" : "This server needs its API key:";
  input.value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise(resolve => {
    dialog.onclose = () => {
      key = input.value.trim();
      asking = null;
      resolve(dialog.returnValue === "given");
    };
  });
}

async function request(path, options = {}) {
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("The server cannot be reached. Is ocrc serve still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    asking ??= askForKey();
    if (await asking) return request(path, options);
  }
  const body = await response.json().catch(() => null);
  throw new Error(body?.error?.message ?? `The server answered ${response.status}.`);
}

function post(path, file, parameters, signal) {
  const query = new URLSearchParams({ name: file.name, ...parameters });
  const headers = { "Content-Type": "application/octet-stream" };
  return request(`${path}?${query}`, { method: "POST", body: file, headers, signal });
}

export async function serverInfo() {
  return (await request("v1/info")).json();
}

// Its pages, and milliseconds by stage.
export async function read(file, signal) {
  const start = performance.now();
  const response = await post("v1/ocr", file, { words: true }, signal);
  const rows = (await response.text()).split("\n").filter(Boolean);
  const times = { trip: performance.now() - start };
  for (const [, name, ms] of response.headers.get("Server-Timing").matchAll(/(\w+);dur=([\d.]+)/g)) {
    times[name] = Number(ms);
  }
  return { pages: rows.map(row => JSON.parse(row)), times };
}

export async function convert(file, format) {
  return (await post("v1/ocr", file, { format, words: format === "json" })).blob();
}

// A photograph would be several times as large as a PNG, and the browser shows it as ocrc does.
export async function pictureOf(file, page, signal) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first === 0xff && second === 0xd8 && await createImageBitmap(file).catch(() => false)) {
    return file;
  }
  return (await post("v1/page", file, { page }, signal)).blob();
}
