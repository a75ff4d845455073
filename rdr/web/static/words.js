// Everything the page says: English, then Chinese.
const WORDS = {
  otherLanguage: ["中文", "English"],
  read: ["Read", "阅读"],
  label: ["Label", "标注"],
  check: ["Check", "抽检"],
  offline: ["The server did not answer, so the last step was not saved. Start rdr serve again.", "服务器没有响应，刚才的操作未保存。请重新运行 rdr serve。"],
  conflict: ["Another tab changed this one first. Its version is shown now; repeat your step if you still want it.", "另一个标签页已修改此条，现已显示其版本。如仍需修改，请重新操作。"],

  placeholder: ["Paste Chinese news here, or drop a text file", "在此粘贴中文新闻，或拖入文本文件"],
  extract: ["Extract", "抽取"],
  open: ["Open a file", "打开文件"],
  example: ["Try an example", "试试示例"],
  summary: ["Entities: {0} · Relations: {1}", "{0} 个实体 · {1} 条关系"],
  firm: ["Current and firm only", "仅现任且确定"],
  minScore: ["Min. score", "最低分"],
  download: ["Download", "下载"],
  more: ["Show more sentences", "显示更多句子"],
  why: ["Why: what spoke for (+) and against (−)", "判定依据：支持（+）与反对（−）的特征"],
  former: ["former", "前任"],
  hedged: ["hedged", "未确定"],
  hedgedSentence: ["hedged sentence", "不确定句"],
  cue: ["cue", "提示词"],

  startLabel: ["To label text, start the server with a file. The model labels it first, and you correct it.", "要标注文本，请在启动服务时指定文件。模型先预标注，再由你校正。"],
  reviewedCount: ["{0} of {1} reviewed", "已校 {0} / {1}"],
  savedIn: ["Saved as you go in {0}", "随时保存到 {0}"],
  reviewed: ["reviewed", "已校"],
  unreviewed: ["not reviewed", "未校"],
  previous: ["Back", "上一条"],
  next: ["Skip", "跳过"],
  undo: ["Undo", "撤销"],
  confirm: ["Confirm and go on", "确认并继续"],
  remove: ["Remove", "删除"],
  selectHint: ["Select text or click a name, then:", "选中文字或点击实体，然后："],
  pair: ["Pair", "候选对"],
  relation: ["Relation", "关系"],
  title: ["Title", "职务"],
  setTitle: ["Use the selected text as the title; with nothing selected, clear it", "将选中的文字设为职务；未选中时清除"],
  noPairs: ["No pairs to judge in this sentence.", "本句没有需要判断的候选对。"],
  pairKeys: ["↑ ↓ choose a pair · a digit sets it · T takes the selected text as its title · F former · H hedged", "↑ ↓ 选择候选对 · 数字键设定关系 · T 将选中文字设为职务 · F 前任 · H 未确定"],
  allReviewed: ["Everything is reviewed. Train on it with:", "已全部校完。用以下命令训练："],
  suggestion: ["The audit suggests", "审计建议"],

  startCheck: ["To measure precision without gold data, start the server with extraction results or raw text.", "没有标准答案也能测准确率：请在启动服务时指定抽取结果或原始文本。"],
  checkedCount: ["{0} of {1} checked", "已检 {0} / {1}"],
  question: ["Does the sentence say this?", "句子是否表达了这条关系？"],
  right: ["Right", "正确"],
  wrong: ["Wrong", "错误"],
  checked: ["Checked", "已检"],
  precision: ["Precision", "准确率"],
  interval: ["95% Wilson interval", "95% Wilson 置信区间"],
  all: ["All", "全部"],
  allChecked: ["The whole sample is checked.", "样本已全部检查完毕。"],
};
const LABELS = new Map(Object.entries({
  nr: ["person", "人名"], nt: ["organisation", "机构"], ns: ["place", "地名"], nz: ["other name", "其他专名"],
  chief: ["chief", "负责人"], employee: ["employee", "任职"], "located-in": ["located-in", "位于"], "no-relation": ["no-relation", "无关系"],
}));

export let language = localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export function switchLanguage() {
  language = language == "zh" ? "en" : "zh";
  localStorage.setItem("language", language);
}

const pick = words => words[Number(language == "zh")];
export const say = (key, ...values) => pick(WORDS[key]).replace(/\{(\d)\}/g, (_, index) => values[index].toLocaleString("en"));
export const nameOf = label => LABELS.has(label) ? pick(LABELS.get(label)) : label;
