import { actCard } from "./results.js";
import { WORDS } from "./words.js";

const byId = (id) => document.getElementById(id);
let language = navigator.language.startsWith("el") ? "el" : "en";
let [health, result, status, latest] = [null, null, [], 0];

function report(key, value) {
  status = [key, value];
  const words = WORDS[language][key] ?? "";
  byId("status").textContent = typeof words === "function" ? words(value) : words;
  byId("status").className = ["failed", "empty", "one"].includes(key) ? "error" : "";
}

function show() {
  const say = WORDS[language];
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-say]")) element.textContent = say[element.dataset.say];
  if (health) byId("learned").textContent = `${say.learned(health.learned)} ${health.learned.sample ? say.sample : ""}`;
  byId("results").replaceChildren(...(result?.acts ?? []).map((act) => actCard(act, result.letters, result.entities, say)));
  report(...status);
}

async function ask(route, body) {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(route, body && { method: "POST", ...(body instanceof FormData ? { body } : json) });
  const value = await reply.json();
  if (!reply.ok) throw new Error(value.detail);
  return value;
}

async function classify(file) {
  const mine = ++latest; // A later request outdates this one.
  const fresh = (value) => (mine === latest ? value : Promise.reject());
  result = null;
  status = ["working"];
  show();
  try {
    health ??= await ask("health");
    if (file) {
      const body = new FormData();
      body.append("file", file);
      byId("text").value = (await ask("read", body).then(fresh)).text;
    }
    const texts = [byId("text").value];
    if (!texts[0].trim()) return report("empty");
    const { acts } = await ask("classify", { texts, explain: health.explain }).then(fresh);
    result = { acts, letters: Array.from(texts[0]), entities: [] };
    if (health.entities) {
      status = ["tagging"];
      show();
      result.entities = (await ask("entities", { texts }).then(fresh)).documents[0].entities;
    }
    status = ["done", acts.length];
    show();
  } catch (error) {
    if (mine === latest) report("failed", error.message);
  }
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  classify();
};
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) classify();
};
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  if (target.files.length) classify(target.files[0]);
  target.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) report("one");
  else classify(files[0]);
};
byId("language").onclick = () => {
  language = language === "el" ? "en" : "el";
  show();
};
show();
health = await ask("health");
show();
