// One act's answer as elements. A user's text only ever becomes text nodes.
const LEVELS = ["volume", "chapter", "subject"];
const AROUND = 120; // characters shown on each side of a marked word

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const greek = (text) => make("span", { lang: "el" }, text);
const path = (named) => LEVELS.map((level) => named[level]).filter(Boolean).join(" › ");
const section = (title, ...body) => make("section", {}, make("h3", {}, title), ...body);

function answer(filed, say) {
  const [sure, best] = [path(filed.answer), path(filed.predictions[0])];
  const rest = sure !== best && make("em", {}, sure ? ` › ${say.none}` : say.none);
  return make("p", { className: sure ? "answer" : "answer unsure" }, greek(sure), rest);
}

function ranked(predictions, say) {
  const levels = LEVELS.filter((level) => predictions[0][level]);
  const cell = (each, level) => {
    const value = each.confidence[level];
    const sure = make("span", { className: "sure" }, make("meter", { value, ariaHidden: "true" }), `${Math.round(100 * value)}%`);
    return make("td", {}, greek(each[level]), sure);
  };
  const head = make("tr", {}, levels.map((level) => make("th", { scope: "col" }, say[level])));
  return make("table", {}, head, predictions.map((each) => make("tr", {}, levels.map((level) => cell(each, level)))));
}

// `letters` holds code points, which is what the service's offsets count.
function marked(act, letters, around) {
  const words = [...act.explanation.words].sort((a, b) => a.start - b.start);
  const plain = (start, end) =>
    end - start > 2 * around + 20
      ? `${plain(start, start + around).replace(/\S*$/, "")}[…]${plain(end - around, end).replace(/^\S*/, "")}`
      : letters.slice(start, end).join("");
  const nodes = [];
  let done = act.start;
  for (const word of words.filter((each) => each.end > act.start)) {
    if (word.start < done) continue;
    nodes.push(plain(done, word.start), make("mark", {}, word.text));
    done = word.end;
  }
  return make("div", { className: "text", lang: "el", tabIndex: 0 }, nodes, plain(done, act.end));
}

function explained(act, letters, say) {
  let shown = marked(act, letters, AROUND);
  const whole = make("input", { type: "checkbox" });
  whole.onchange = () => shown.replaceWith((shown = marked(act, letters, whole.checked ? Infinity : AROUND)));
  const like = (each) => make("li", {}, greek(each.title), make("small", { lang: "el" }, path(each)));
  return make(
    "div",
    { className: "columns" },
    section(say.text, shown, make("label", {}, whole, say.whole)),
    section(say.similar, make("ol", { className: "similar" }, act.explanation.similar.slice(0, 3).map(like))),
  );
}

function named(entities) {
  const byType = new Map();
  for (const { type, text } of entities) byType.set(type, (byType.get(type) ?? new Set()).add(text.replace(/\s+/g, " ").replaceAll("\ufffe", "")));
  const row = ([type, texts]) => [make("dt", {}, type), make("dd", { lang: "el", tabIndex: 0 }, [...texts].map((text) => make("span", {}, text)))];
  return make("dl", {}, [...byType].flatMap(row));
}

export function actCard(act, letters, entities, say) {
  const own = entities.filter((each) => act.start <= each.start && each.start < act.end);
  const part = (each) => make("li", {}, greek(each.title), answer(each, say));
  return make(
    "article",
    {},
    make("h2", { lang: "el" }, act.title),
    answer(act, say),
    section(say.ranked, ranked(act.predictions, say)),
    act.parts.length > 0 && section(say.parts, make("ol", {}, act.parts.map(part))),
    act.explanation && explained(act, letters, say),
    own.length > 0 && section(say.entities, named(own)),
  );
}
