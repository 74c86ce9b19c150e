// The picture, with boxes and invisible text over it that can be selected.
const [stage, sheet, picture, boxes, overlay] =
  ["stage", "sheet", "picture", "boxes", "overlay"].map(id => document.getElementById(id));

const FONT_PIXELS = 32;
const MARGINS = 48;  // with room for a scroll bar
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = `${FONT_PIXELS}px sans-serif`;
overlay.style.font = `${FONT_PIXELS}px/1 sans-serif`;

let size = null;
let zoom = 1;

export function toneOf(line) {
  if (line.score >= 0.9) return "sure";
  return line.score >= 0.75 ? "fair" : "weak";
}

// The whole page, unless it is so long that it is better scrolled.
function fit() {
  if (!size) return;
  const across = (stage.offsetWidth - MARGINS) / size.width;
  const down = (stage.offsetHeight - MARGINS) / size.height;
  const scale = zoom * Math.min(down < across / 2 ? across : Math.min(across, down), 2);
  sheet.style.width = `${size.width * scale}px`;
  sheet.style.height = `${size.height * scale}px`;
  overlay.style.transform = `scale(${scale})`;
}
new ResizeObserver(fit).observe(stage, { box: "border-box" });

export function zoomBy(factor) {
  const middle = (scrolled, shown, whole) => (scrolled + shown / 2) / whole;
  const x = middle(stage.scrollLeft, stage.clientWidth, stage.scrollWidth);
  const y = middle(stage.scrollTop, stage.clientHeight, stage.scrollHeight);
  zoom = Math.min(Math.max(zoom * factor, 0.25), 16);
  fit();
  stage.scrollTo(x * stage.scrollWidth - stage.clientWidth / 2,
                 y * stage.scrollHeight - stage.clientHeight / 2);
}

// Stretches the text over the box that has these three corners.
function textOver(text, [x, y], [endX, endY], [lowX, lowY], index) {
  const span = document.createElement("span");
  const width = ruler.measureText(text).width || 1;
  span.textContent = text;
  span.dataset.line = index;
  span.style.transform = `matrix(${[(endX - x) / width, (endY - y) / width,
                                    (lowX - x) / FONT_PIXELS, (lowY - y) / FONT_PIXELS, x, y]})`;
  return span;
}

function addText(line, index) {
  const [[startX, startY], [endX, endY]] = line.box;
  const along = ([x, y]) => x * (endX - startX) + y * (endY - startY);
  line.words.forEach(({ text, box }, i) => {
    overlay.append(textOver(text, box[0], box[1], box[3], index));
    const next = line.words[i + 1]?.box[0];
    // In right-to-left text, the next word lies before this one.
    if (next) {
      overlay.append(textOver(" ", box[1], along(next) > along(box[1]) ? next : box[1], box[2], index));
    }
  });
  overlay.append(document.createElement("br"));
}

function addBox(line, index) {
  const polygon = document.createElementNS(boxes.namespaceURI, "polygon");
  polygon.setAttribute("points", line.box.join(" "));
  polygon.classList.add(toneOf(line));
  polygon.dataset.line = index;
  boxes.append(polygon);
}

export function showSheet(page, blob) {
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(blob);
  boxes.setAttribute("viewBox", `0 0 ${page.width} ${page.height}`);
  boxes.replaceChildren();
  overlay.replaceChildren();
  page.lines.forEach(addBox);
  page.lines.forEach(addText);
  size = page;
  zoom = 1;
  fit();
  stage.scrollTo(0, 0);
}
