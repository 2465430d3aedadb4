
// The editor keeps two things, each in one place. What is typed for a scene is in
// sessionStorage, and only typing writes there. What was last run is in the address,
// as ?from=SCENE&run=TEXT, and is shown as one more scene, which shares that scene's box.
const form = document.querySelector(".editor");
const box = form.querySelector("textarea");
const complaint = form.querySelector("[role=alert]");
const given = scenes.length; // the scenes that came with the page

const query = name => new URLSearchParams(location.search).get(name);

// owner returns the number of the scene whose text is in the box.
const owner = () => stops[at].scene < given ? String(stops[at].scene + 1) : query("from");

function fillBox() {
  const played = scenes[stops[at].scene].querySelector(".script").textContent;
  box.value = sessionStorage.getItem(owner()) ?? played;
  form.querySelector(".differs").hidden = box.value === played;
  complaint.hidden = complaint.dataset.owner !== owner();
}

// run has the server play text, and reports whether it did. The answer is a page of one scene.
async function run(from, text) {
  complaint.textContent = "";
  let answer;
  try {
    const response = await fetch("run", { method: "POST", body: text });
    answer = await response.text();
    if (!response.ok) return complain(from, text, answer);
  } catch {
    return complain(from, text, "The server does not answer. Copy your scenario, and start the demo with -serve again.");
  }
  const page = new DOMParser().parseFromString(answer, "text/html");
  page.querySelector(".scenes b").textContent = given + 1;
  for (const [list, selector] of [[scenes, ".scene"], [tabs, ".scenes button"], [timelines, ".timeline"]]) {
    list[given]?.remove();
    list[given - 1].after(page.querySelector(selector));
  }
  history.replaceState(null, "", "?" + new URLSearchParams({ from, run: text }) + location.hash);
  survey();
  return true;
}

// complain shows a message. If the box still holds text, it selects the line that the message names.
function complain(from, text, message) {
  complaint.textContent = message.trim();
  complaint.dataset.owner = from;
  fillBox();
  const number = message.match(/\bline (\d+)/)?.[1];
  if (number && box.value === text) {
    const lines = text.split("\n").slice(0, number);
    const end = lines.join("\n").length;
    box.focus();
    box.setSelectionRange(end - lines.at(-1).length, end);
  }
  complaint.scrollIntoView({ block: "nearest" });
  return false;
}

form.onsubmit = async event => {
  event.preventDefault();
  const from = owner();
  if (!await run(from, box.value)) return;
  // A reader who has gone on to another scene meanwhile stays there.
  const stayed = stops[at]?.scene < given && owner() !== from;
  go(stayed ? at : firstStop(given));
  if (document.activeElement !== box) next.focus();
};
box.oninput = () => {
  sessionStorage.setItem(owner(), box.value);
  fillBox();
};
box.onkeydown = event => {
  if (event.isComposing) return;
  if (event.key === "Escape") next.focus();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
addEventListener("click", event => {
  if (event.target.matches(".edit")) box.focus();
});
addEventListener("shown", fillBox);

fillBox();
if (query("run") !== null) {
  const from = tabs[query("from") - 1] ? query("from") : "1";
  if (stops[at].hash !== location.hash) show(firstStop(from - 1)); // until that stop exists
  run(from, query("run")).then(ran => ran && followAddress());
}
