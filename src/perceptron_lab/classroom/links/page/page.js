// Shows the frames that the server draws, and sends back keys. It knows nothing of any pane.
// What the server sends is only ever put on the page as text.
"use strict";

const ROW = 1.17; // a row's height in ems, at which the lines of boxes join
const USUAL_FONT = 16, SMALLEST_FONT = 9; // pixels
const PHONE_WIDTH = 500, BUTTONS_WIDTH = 600; // pixels: a narrower window is a phone, or gets buttons
const PHONE_SIZE = [44, 16], USUAL_SIZE = [80, 24]; // the font shrinks to fit these columns and rows
const WHEEL_STEP = 30; // pixels of scrolling that count as one line
const PING_INTERVAL = 4000, FIRST_RETRY = 200, LONGEST_RETRY = 3000; // milliseconds
const LONGEST_PASTE = 10000; // past the server's own limit, so that it says why it refuses
const KEYS = {
  " ": "space", Enter: "enter", Escape: "escape", Backspace: "backspace", Delete: "delete",
  Tab: "tab", ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
  PageUp: "pageup", PageDown: "pagedown", Home: "home", End: "end", F1: "f1",
};

const $ = (id) => document.getElementById(id);
const screen = $("screen");
const code = location.pathname.split("/").pop();
const storageKey = `seat ${code.toLowerCase().replaceAll("-", "")}`;
let socket = null;
let phrase = ""; // which leads back to this seat
let size = null; // the columns and rows of the frame on show
let askedSize = null; // what the server was last told of this window
let retry = 0; // milliseconds until the next try to connect
let hasAnswered = true; // whether the server has sent anything since the last ping
let isOver = false;

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function isSame(list, other) {
  return String(list) === String(other);
}

function send(...message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

// The link

function withStorage(action) {
  try {
    return action();
  } catch {
    return null; // storage is switched off, so the seat lasts only as long as the page
  }
}

function connect() {
  const address = new URL(`${code}/socket`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  // This tab's own phrase takes its seat back. Another tab's does so only if that seat is empty.
  const own = phrase || withStorage(() => sessionStorage[storageKey]);
  socket = new WebSocket(address);
  socket.onopen = () => {
    const ofOtherTab = withStorage(() => localStorage[storageKey]);
    askedSize = measure();
    send("hello", own || ofOtherTab || "", Boolean(own), ...askedSize);
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    hasAnswered = true;
    RECEIVE[message.kind](message);
  };
  socket.onclose = reconnect;
  hasAnswered = true;
}

function reconnect() {
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  if (isOver) return;
  $("status").hidden = false;
  $("status").textContent = phrase ? "The link is down. Trying again…" : "Trying to reach the class…";
  setTimeout(connect, retry * (0.5 + Math.random() / 2));
  retry = Math.min(2 * retry + FIRST_RETRY, LONGEST_RETRY);
}

// A link that the Wi-Fi has dropped does not close. It only goes quiet.
function checkLink() {
  if (!socket) return;
  const isSeated = phrase && $("status").hidden;
  if (!hasAnswered && (isSeated || socket.readyState === WebSocket.CONNECTING)) return reconnect();
  hasAnswered = false;
  send("ping");
}

function showCard(words, ...shown) {
  isOver = true;
  $("words").textContent = words;
  $("status").hidden = true;
  for (const id of ["card", ...shown]) $(id).hidden = false;
}

function download({ text }) {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  link.download = "my-experiment.toml";
  link.click();
}

const RECEIVE = {
  frame: drawFrame,
  buttons: drawButtons,
  download,
  ask: () => send("drawn"),
  pong() {},
  seat(message) {
    phrase = message.phrase;
    withStorage(() => (sessionStorage[storageKey] = localStorage[storageKey] = phrase));
    retry = 0;
    $("status").hidden = true;
  },
  refused: ({ words }) => showCard(words, "again"),
  end({ words, work }) {
    withStorage(() => localStorage[storageKey] === phrase && localStorage.removeItem(storageKey));
    $("work").onclick = () => download({ text: work });
    showCard(words, "again", ...(work ? ["work"] : []));
  },
};

// The screen

// The width of one character, in ems.
function cellWidth() {
  const probe = element("span", "0".repeat(100));
  probe.style.fontSize = "100px";
  screen.append(probe);
  const ems = probe.getBoundingClientRect().width / 1e4;
  probe.remove();
  return ems;
}

// The columns and rows that fit, and whether there are buttons under them.
function measure() {
  const hasButtons = matchMedia("(pointer: coarse)").matches || innerWidth < BUTTONS_WIDTH;
  $("buttons").hidden = !hasButtons;
  const { width, height } = $("window").getBoundingClientRect();
  const cell = cellWidth();
  const [columns, rows] = width < PHONE_WIDTH ? PHONE_SIZE : USUAL_SIZE;
  const largest = Math.min(USUAL_FONT, width / columns / cell, height / rows / ROW);
  const font = Math.max(largest, SMALLEST_FONT);
  return [Math.floor(width / font / cell + 0.01), Math.floor(height / rowHeight(font)), hasButtons];
}

// A row is a whole number of the device's pixels high, so that no seam shows between rows.
function rowHeight(font) {
  return Math.floor(font * ROW * devicePixelRatio) / devicePixelRatio;
}

function fitFont() {
  if (!size) return;
  const { width, height } = $("window").getBoundingClientRect();
  const [columns, rows] = size;
  const roundedAway = 0.9 / devicePixelRatio; // rowHeight rounds down, by just under one pixel
  const font = Math.min(width / columns / cellWidth(), (height / rows + roundedAway) / ROW);
  screen.style.fontSize = `${font}px`;
  screen.style.setProperty("--row", `${Math.min(rowHeight(font), height / rows)}px`);
}

function windowChanged() {
  const now = measure();
  if (!isSame(now, askedSize)) send("size", ...now);
  askedSize = now;
  fitFont();
}

function drawRun([pen, text]) {
  const run = element("span", "", `p${pen}`);
  // A zero stands in the second cell of a wide character.
  for (const [, plain, other, filler] of text.matchAll(/([ -~]+)|([^\0])(\0?)/gu)) {
    run.append(plain ?? element("i", other, filler ? "wide" : ""));
  }
  run.style.width = `${[...text].length}ch`;
  return run;
}

function drawFrame(frame) {
  document.documentElement.className = frame.light ? "light" : "dark";
  if (!isSame(frame.size, size)) {
    size = frame.size;
    screen.replaceChildren(...Array.from({ length: size[1] }, () => element("div")));
    fitFont();
  }
  for (const [y, runs] of Object.entries(frame.rows)) {
    screen.children[y].replaceChildren(...runs.map(drawRun));
  }
}

function button(key, label) {
  return Object.assign(element("button", label), { onclick: () => send("press", key) });
}

function drawButtons({ keys, choices, chosen, entry }) {
  $("keys").replaceChildren(...keys.map(([key, label]) => button(key, label)));
  $("choices").replaceChildren(...choices.map((choice, k) => button(`${k + 1}`, choice)));
  $("choices").children[chosen - 1]?.setAttribute("aria-pressed", "true");
  $("entry").hidden = !entry;
  $("typed").placeholder = $("typed").ariaLabel = entry;
}

// Keys and the mouse

function keyName(event) {
  const isAltGraph = event.getModifierState("AltGraph");
  if (event.metaKey || (event.ctrlKey && !isAltGraph)) {
    return event.ctrlKey && event.key === "u" ? "ctrl+u" : null; // the rest are the browser's
  }
  if (event.key === "Tab" && event.shiftKey) return "shift+tab";
  if (event.altKey && event.key in KEYS) return null;
  return KEYS[event.key] ?? ([...event.key].length === 1 ? event.key : null);
}

function cellUnder(event) {
  const { left, top, width, height } = screen.getBoundingClientRect();
  const shares = [(event.clientX - left) / width, (event.clientY - top) / height];
  return shares.map((share, k) => Math.floor(share * size[k]));
}

function listenToKeys() {
  const isForPage = (event) => isOver || event.target.closest?.("form");
  addEventListener("keydown", (event) => {
    const key = isForPage(event) ? null : keyName(event);
    if (!key) return;
    event.preventDefault();
    send("press", key);
  });
  addEventListener("paste", (event) => {
    if (!isForPage(event)) send("paste", event.clipboardData.getData("text").slice(0, LONGEST_PASTE));
  });
  $("entry").onsubmit = (event) => {
    event.preventDefault();
    if ($("typed").value) {
      send("press", "ctrl+u");
      send("paste", $("typed").value.slice(0, LONGEST_PASTE));
    }
    send("press", "enter");
    $("typed").value = "";
  };
}

function listenToMouse() {
  let held = null; // the cell that the mouse is in, while its button is down
  let scrolled = 0;
  screen.onmousedown = (event) => {
    held = cellUnder(event);
    send("click", ...held, event.button + 1);
  };
  addEventListener("mousemove", (event) => {
    if (!held || isSame(held, cellUnder(event))) return;
    held = cellUnder(event);
    send("drag", ...held, 0);
  });
  addEventListener("mouseup", (event) => {
    if (held) send("drag", ...cellUnder(event), 1);
    held = null;
  });
  screen.oncontextmenu = (event) => event.preventDefault(); // a right click places the other class
  screen.onwheel = (event) => {
    scrolled += event.deltaY;
    if (Math.abs(scrolled) < WHEEL_STEP) return;
    send("scroll", ...cellUnder(event), Math.sign(scrolled));
    scrolled = 0;
  };
}

$("again").onclick = () => location.reload();
$("code").onsubmit = (event) => {
  event.preventDefault();
  location.assign(`./${$("typed-code").value.replace(/[^A-Za-z0-9-]/g, "")}`);
};

if (code) {
  listenToKeys();
  listenToMouse();
  connect();
  new ResizeObserver(windowChanged).observe($("window"));
  setInterval(checkLink, PING_INTERVAL);
} else {
  showCard("Type the code that your teacher shows.", "code");
}
