//! What the page says, in each language. `{0}` and `{1}` stand for figures and names.

/// The language of a page for players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    English,
    /// Simplified Chinese.
    Chinese,
}

/// One phrase in English and in Chinese.
#[derive(Clone, Copy)]
pub struct Words(&'static str, &'static str);

impl Language {
    /// A phrase with its gaps filled. What fills them is not searched for gaps.
    pub(super) fn say(self, words: Words, fillings: &[&str]) -> String {
        let mut pieces = match self {
            Self::English => words.0.split('{'),
            Self::Chinese => words.1.split('{'),
        };
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            text + fillings[usize::from(piece.as_bytes()[0] - b'0')] + &piece[2..]
        })
    }
}

pub const TAG: Words = Words("en", "zh-Hans");
pub const COMMA: Words = Words(", ", "、");
pub const SPACE: Words = Words(" ", "");
pub const KIND: Words = Words("Rates", "概率公示");
pub const WITH: Words = Words("These rates apply with {0}.", "以下概率的适用条件：{0}。");
pub const AFTER: Words = Words("{0} missed {1} times in a row", "已连续 {1} 次未获得{0}");
pub const SAVED: Words = Words("one player’s saved progress", "某位玩家的存档进度");
pub const FOOTER: Words = Words(
    "These figures are calculated from the rules, not sampled. Decimals are rounded.",
    "以上数据由规则直接计算得出，并非抽样统计。小数经过四舍五入。",
);

pub const CHANCES: Words = Words("What you can get", "可获得的内容");
pub const RESULT: Words = Words("Result", "结果");
pub const CHANCE: Words = Words("Chance", "概率");
pub const FIRST: Words = Words("First try", "首次概率");
pub const NEXT: Words = Words("Next try", "下一次概率");
pub const OVERALL: Words = Words("Overall", "综合概率");
pub const ONE_IN: Words = Words("1 in {0}", "约 1/{0}");
pub const AMOUNT: Words = Words("Average amount a try", "每次平均数量");
pub const NOTHING: Words = Words("Nothing", "无");
pub const BETWEEN: Words = Words("{0} to {1}", "{0} 至 {1}");
pub const IS_OVERALL: Words = Words(
    "Earlier tries change the chances. “Overall” is the average over very many tries, with any pity and guarantees included.",
    "概率会随之前的结果变化。“综合概率”是大量尝试后的平均值，已包含保底。",
);
pub const IS_NEXT: Words = Words(
    "These are the chances of the next try only. Later tries may differ.",
    "以上仅为下一次的概率，之后可能变化。",
);
pub const IS_FIXED: Words = Words(
    "Every try has the same chances, whatever came before.",
    "每次的概率都相同，与之前的结果无关。",
);
pub const OVERLAPS: Words = Words(
    "One try can count as several of these, so the chances need not add up to 100%.",
    "一次可能同时属于多个结果，因此概率之和不一定是 100%。",
);
pub const BAG: Words = Words(
    "{0} is a box of {1}. What is drawn stays out until the box is refilled.",
    "{0}共有 {1} 份，抽出的不会放回，直到重新装满。",
);
pub const CYCLE: Words = Words(
    "Nothing in {0} comes again until everything in it has come up.",
    "{0}中的内容全部出现之前不会重复。",
);
pub const DISTINCT: Words =
    Words("Nothing in {0} comes twice in one try.", "{0}中的内容在同一次里不会重复。");

pub const PITY: Words = Words("Pity", "保底");
pub const BASE: Words = Words("Base rate", "基础概率");
pub const RISES_FROM: Words = Words("Rises from", "开始提升");
pub const GUARANTEED: Words = Words("Guaranteed by", "必定获得");
pub const HIGHEST: Words = Words("Highest rate", "最高概率");
pub const TRY: Words = Words("try {0}", "第 {0} 次");
pub const THROUGH: Words =
    Words("Here a try is each time that you get {0}.", "这里每获得一次{0}计为一次。");
pub const WITHIN: Words =
    Words("Here a try is each time that {0} is drawn from.", "这里每从{0}中抽取一次计为一次。");
pub const STARTS: Words = Words("The chance starts at {0}.", "初始概率为 {0}。");
pub const RISES_BY: Words = Words(
    "If you have not got it, the chance rises by {1} percentage points with each try from try {0}.",
    "若一直未获得，从第 {0} 次起，每次提升 {1} 个百分点。",
);
pub const RISES_BY_ONE: Words = Words(
    "If you have not got it, the chance rises by 1 percentage point with each try from try {0}.",
    RISES_BY.1,
);
pub const RISES: Words = Words(
    "If you have not got it, the chance rises from try {0}.",
    "若一直未获得，概率从第 {0} 次起提升。",
);
pub const CHANGES: Words = Words(
    "If you have not got it, the chance changes from try {0}.",
    "若一直未获得，概率从第 {0} 次起变化。",
);
pub const SURE: Words = Words("You are sure to get it by try {0}.", "最迟第 {0} 次必定获得。");
pub const REACHES: Words = Words("It reaches {1} on try {0}.", "第 {0} 次达到 {1}。");
pub const RESETS: Words = Words("Getting it starts the count again.", "获得后重新计数。");
pub const READS_MORE: Words = Words(
    "These figures hold while no other pity or progress applies.",
    "以上数据以其他保底或进度未生效为前提。",
);
pub const CLIMB: Words = Words("The chance on each try, up to {0}", "每次的概率，最高 {0}");
pub const EACH_TRY: Words = Words("The chance on each try", "查看每次的概率");
pub const TRIES: Words = Words("Try", "次数");
pub const ONLY_SOME: Words = Words("Only some tries are listed.", "仅列出部分次数。");

pub const WAITS: Words = Words("How many tries it takes", "需要多少次");
pub const MEAN: Words = Words("On average", "平均");
pub const SHARES: [Words; 3] = [
    Words("Half of players", "50% 的玩家"),
    Words("9 in 10", "90% 的玩家"),
    Words("99 in 100", "99% 的玩家"),
];
pub const AT_MOST: Words = Words("At most", "最多");
pub const ARE_WAITS: Words = Words(
    "The tries up to the first one that gives it. “9 in 10” means that at least 9 players in 10 have it within so many.",
    "表中为首次获得所需的次数。“90% 的玩家”表示至少 90% 的玩家能在该次数内获得。",
);
pub const NO_GUARANTEE: Words = Words(
    "A dash under “At most” means that there is no guarantee.",
    "“最多”一栏的横线表示没有保底。",
);
pub const NEVER_SURE: Words = Words(
    "No result is guaranteed, however many tries you make.",
    "无论尝试多少次，都不保证获得某个结果。",
);
