// The Arena view: the form, the run's progress, unfinished runs and the activity feed.

import {element, fetched} from "/assets/site.js";
import {coalesced, figure, isActive, listen} from "./feed.js";
import {slots, stage} from "./stage.js";

const MAX_ACTIVITY = 200;
const byId = (id) => document.getElementById(id);
const [form, unfinished, bar, feed] = [byId("order"), byId("unfinished"), slots(byId("run")), byId("activity").lastElementChild];
const usd = (amount) => `$${amount.toLocaleString("en", {minimumFractionDigits: 2, maximumFractionDigits: amount < 0.1 ? 4 : 2})}`;
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
let run = {status: "idle"};

async function post(address, body) {
  const request = {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)};
  const response = await fetch(address, request).catch(() => {
    throw new Error("The dashboard does not answer. Is bb dashboard still running?");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error([reply.error, reply.hint].join(" "));
  return reply;
}

async function command(address, makeBody) {
  const refusal = byId("refusal");
  refusal.hidden = true;
  try {
    await post(address, makeBody());
  } catch (error) {
    Object.assign(refusal, {hidden: false, textContent: error.message});
  }
  scrollTo(0, 0);
}

function common(fields) {
  const cap = fields.get("maxCostUsd");
  return {simulate: Boolean(fields.get("simulate")), maxCostUsd: cap ? Number(cap) : null};
}

function order() {
  const fields = new FormData(form);
  const competitors = fields.getAll("competitors");
  if (competitors.length < 2) throw new Error("Choose at least two competitors.");
  const [category, matches, seed] = ["category", "count", "seed"].map((name) => fields.get(name));
  return {...common(fields), category, competitors, seed, matches: Number(matches), reuseAnswers: fields.has("reuseAnswers")};
}

const estimate = coalesced(async () => {
  const box = byId("estimate");
  box.ariaBusy = "true";
  try {
    const invalid = form.querySelector("input:invalid");
    if (invalid) throw new Error(`${invalid.parentNode.textContent.trim()}: ${invalid.validationMessage}`);
    const asked = order();
    const {expectedUsd, worstUsd, capUsd} = await post("/api/estimate", asked);
    const caution = expectedUsd > capUsd ? "The run will probably stop at its cap." : `It never passes the cap of ${usd(capUsd)}.`;
    box.replaceChildren(
      element("small", {}, `Estimated cost${asked.simulate ? ", in simulated money" : ""}`),
      element("b", {}, usd(expectedUsd)),
      element("small", {}, `${usd(worstUsd)} if every reply is as long as it may be. ${caution}`),
    );
  } catch (error) {
    box.replaceChildren(element("small", {}, `No estimate. ${error.message}`));
  }
  box.ariaBusy = "false";
});

function fitForm() {
  for (const field of form.querySelectorAll("fieldset")) {
    field.hidden = field.disabled = field.dataset.simulate !== new FormData(form).get("simulate");
  }
  byId("start").textContent = new FormData(form).get("simulate") ? "Start simulated run" : "Start run";
  countChosen();
  estimate();
}

// A long list scrolls, and must not hide how many will be paid for.
function countChosen() {
  const field = form.querySelector("fieldset:enabled");
  const [chosen, all] = ["input:checked", "input"].map((boxes) => field.querySelectorAll(boxes).length);
  slots(field).chosen.textContent = `: ${chosen} of ${all}`;
}

let unfinishedHtml;
const showUnfinished = coalesced(async () => {
  const html = await (await fetched("/unfinished")).text();
  if (html !== unfinishedHtml) unfinished.innerHTML = unfinishedHtml = html; // The server has escaped it.
});

function showRun(latest) {
  const previous = run;
  run = latest;
  const active = isActive(run);
  if (run.status !== previous.status || run.runId !== previous.runId) showUnfinished();
  [byId("idle").hidden, byId("run").hidden] = [run.status !== "idle", run.status === "idle"];
  byId("start").disabled = unfinished.hidden = active;
  document.querySelector(".bb-room").dataset.status = active ? "active" : run.status;
  stage.setActive(active);
  if (run.status === "idle") return;
  bar.title.textContent = capitalized(run.category);
  bar.status.textContent = capitalized(run.status);
  bar.status.className = `bb-tag ${active || run.status === "finished" ? "bb-good" : "bb-warn"}`;
  bar.simulated.hidden = !run.simulated;
  Object.assign(bar.cancel, {hidden: !active, disabled: run.status === "stopping"});
  bar.count.replaceChildren(element("b", {}, figure(run.committed)), ` of ${figure(run.planned)} sealed`);
  bar.spend.replaceChildren(element("b", {}, usd(run.spentUsd)), ` of ${usd(run.capUsd)} cap`);
  bar.progress.value = run.committed / run.planned;
  bar.spent.value = run.capUsd ? run.spentUsd / run.capUsd : 0;
  bar.ending.hidden = active;
  bar.reason.textContent = [run.reason, run.hint].join(" ");
  Object.assign(bar.board, {hidden: !run.committed, href: `/leaderboard/${run.journal}`});
  if (run.status === "failed") byId("refusal").hidden = true; // The reason is on show once already.
}

function showActivity({time, kind, text, journal, matchId, simulated}) {
  const clock = element("time", {}, new Date(time * 1000).toLocaleTimeString("en-GB"));
  const words = matchId ? element("a", {href: `/matches/${journal}/${matchId}`}, text) : element("span", {}, text);
  if (simulated) words.append(" (simulated)");
  feed.prepend(element("li", {className: `bb-${kind}-line`}, clock, words));
  feed.children[MAX_ACTIVITY]?.remove();
  byId("activity").hidden = false;
}

let typing;
form.oninput = () => {
  countChosen();
  clearTimeout(typing);
  typing = setTimeout(estimate, 300);
};
form.onchange = ({target}) => target.name === "simulate" && fitForm();
form.onclick = ({target}) => {
  if (!target.matches("legend button")) return;
  for (const box of target.closest("fieldset").querySelectorAll("input")) box.checked = Boolean(target.value);
  fitForm();
};
form.onsubmit = (event) => {
  event.preventDefault();
  command("/api/runs", order);
};
unfinished.onsubmit = (event) => {
  event.preventDefault();
  const fields = new FormData(event.target);
  command("/api/runs/resume", () => ({...common(fields), runId: fields.get("runId")}));
};
bar.cancel.onclick = () => command("/api/runs/cancel", () => ({}));

fitForm();
listen("/api/events", {
  ...stage.handlers,
  open() {
    stage.clear();
    feed.replaceChildren();
  },
  run: showRun,
  activity: showActivity,
  journals: showUnfinished,
});
