// What the page says, in each of its languages, and how it reads out resolved values.

import { chosenLanguage } from "./storage.js";

const WORDS = {
  en: {
    otherLanguage: "中文",
    playground: "playground",
    model: "Model",
    prompt: "Type a sentence…",
    needsToken: "This server needs an access token.",
    useToken: "Use token",
    refusedToken: "The server refused that token.",
    unreachable: "The server does not answer. Trying again…",
    timedOut: "The server took too long to answer. Trying again…",
    proxyAnswered: (status) => `A proxy answered in the server's place (HTTP ${status}). Trying again…`,
    waiting: "Waiting for the server…",
    noModel: "No model is loaded yet.",
    training: "Training…",
    trainingFailed: "The last edit gave no new model.",
    notes: (count) => `${count} ${count === 1 ? "note" : "notes"} on the bot's files`,
    unlistedNotes: (count) => `And ${count} more, which \`mingbai data validate\` lists.`,
    answeringModel: (file) => `Model: ${file}`,
    lastGoodModel: (file) => `Last good model: ${file}`,
    head: "Head",
    tail: "Tail",
    pairHint: "Optional: name both to ask about just that pair.",
    context: "Context from the conversation",
    allowedIntents: "Allowed intents",
    expectedEntities: "Expected entities",
    lookups: "This user's values",
    requests: "Requests",
    refused: "refused",
    intent: "Intent",
    fallback: "Not sure enough, so it falls back. Its nearest guesses:",
    response: "Response",
    entities: "Entities",
    role: "role",
    group: "group",
    relations: "Relations",
    events: "Events",
    trigger: "trigger",
    nothing: "None found.",
    tokens: "Tokens",
    timing: "Time per stage",
    json: "Raw JSON",
    copy: "Copy",
    copied: "Copied",
    period: (from, to) => [from && `from ${from}`, to && `until ${to}`].filter(Boolean).join(" "),
    atLeast: (amount) => `at least ${amount}`,
    atMost: (amount) => `at most ${amount}`,
  },
  zh: {
    otherLanguage: "EN",
    playground: "试验台",
    model: "模型",
    prompt: "输入一句话…",
    needsToken: "此服务需要访问令牌。",
    useToken: "使用令牌",
    refusedToken: "服务拒绝了这个令牌。",
    unreachable: "服务没有响应，正在重试…",
    timedOut: "服务响应超时，正在重试…",
    proxyAnswered: (status) => `代理未能转达服务的响应（HTTP ${status}），正在重试…`,
    waiting: "正在等待服务响应…",
    noModel: "尚未加载模型。",
    training: "正在训练…",
    trainingFailed: "上次修改未能训练出新模型。",
    notes: (count) => `项目文件有 ${count} 条提示`,
    unlistedNotes: (count) => `另有 ${count} 条，可用 \`mingbai data validate\` 查看。`,
    answeringModel: (file) => `当前模型：${file}`,
    lastGoodModel: (file) => `沿用上一个可用的模型：${file}`,
    head: "头实体",
    tail: "尾实体",
    pairHint: "可选：两项都填，则只判断这一对。",
    context: "对话上下文",
    allowedIntents: "允许的意图",
    expectedEntities: "期待的实体",
    lookups: "该用户的词表",
    requests: "请求",
    refused: "已否定",
    intent: "意图",
    fallback: "把握不足，转入兜底。最接近的意图：",
    response: "回复",
    entities: "实体",
    role: "角色",
    group: "分组",
    relations: "关系",
    events: "事件",
    trigger: "触发词",
    nothing: "未识别到。",
    tokens: "分词",
    timing: "各阶段耗时",
    json: "原始 JSON",
    copy: "复制",
    copied: "已复制",
    period: (from, to) => [from && `${from} 起`, to && `${to} 之前`].filter(Boolean).join("，"),
    atLeast: (amount) => `至少 ${amount}`,
    atMost: (amount) => `至多 ${amount}`,
  },
};

/** These go by what the model understands, whatever the language of the page. */
export const EXAMPLES = {
  zh: ["订一张明天下午三点从北京到上海的机票", "大杯拿铁和中杯柠檬茶", "杭州后天会下雨吗", "怎么开发票"],
  en: ["book a flight from London to Paris", "will it rain tomorrow", "set a timer for ten minutes"],
  relations: ["张三的妻子是李四", "小红的父亲李四在乡下种地"],
  events: ["周四，某化妆品公司收购了一家香料厂。", "一家快递公司昨日在东部并购某货运平台。"],
};

export let language = (chosenLanguage.get() ?? navigator.language).startsWith("zh") ? "zh" : "en";
export let words = WORDS[language];

export function switchLanguage() {
  language = language === "zh" ? "en" : "zh";
  words = WORDS[language];
  chosenLanguage.set(language);
}

/** A moment on the user's own clock, with spaces at which no line breaks. */
export const readableMoment = (time) =>
  new Date(time)
    .toLocaleString(language, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" })
    .replaceAll(" ", "\u00a0");

const MONTH = { year: "numeric", month: "short" };
const DAY = { ...MONTH, day: "numeric", weekday: "short" };
const MINUTE = { ...DAY, hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const SHOWN_AT_GRAIN = {
  year: { year: "numeric" },
  quarter: MONTH,
  month: MONTH,
  week: DAY,
  day: DAY,
  hour: MINUTE,
  minute: MINUTE,
  second: { ...MINUTE, second: "2-digit" },
};

/** The clock as the model read it: the browser's own time zone must not move it. */
function readableTime({ value, grain }) {
  const [, clock, offset] = value.match(/^(.*?)(Z|[+-]\d\d:\d\d)?$/);
  const shown = SHOWN_AT_GRAIN[grain] ?? MINUTE;
  const time = new Date(`${clock}Z`).toLocaleString(language, { ...shown, timeZone: "UTC" });
  return shown.hour && offset ? `${time} (UTC${offset.replace("Z", "")})` : time;
}

function readableAmount({ value, unit }) {
  if (typeof value !== "number") return String(value);
  const format = (options) => value.toLocaleString(language, { maximumFractionDigits: 10, ...options });
  if (/^[A-Z]{3}$/.test(unit)) return format({ style: "currency", currency: unit, minimumFractionDigits: 0 });
  if (Intl.supportedValuesOf("unit").includes(unit)) return format({ style: "unit", unit, unitDisplay: "long" });
  return unit ? `${format()} ${unit}` : format();
}

/** An entity's value. Dates and amounts come in Duckling's shapes, where an interval may lack an end. */
export function readableValue({ value, additional_info: resolved }) {
  if (!resolved) return typeof value === "string" ? value : JSON.stringify(value);
  const isTime = "grain" in (resolved.from ?? resolved.to ?? resolved);
  const read = isTime ? readableTime : readableAmount;
  if (resolved.type !== "interval") return read(resolved);
  const [from, to] = [resolved.from, resolved.to].map((end) => end && read(end));
  if (isTime) return words.period(from, to);
  if (from && to) return `${from} – ${to}`;
  return from ? words.atLeast(from) : words.atMost(to);
}
