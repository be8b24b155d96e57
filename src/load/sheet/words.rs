//! The words that designers write in sheets, in their languages.
//!
//! Every list holds words as [`fold`] leaves them, between spaces.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::header::Field;
use crate::number::narrow_char;
use crate::table::Mode;

/// Accented and traditional characters, each followed by the one that stands for it.
const TWINS: &str = "àaáaâaãaäaåaąaçcćcčcèeéeêeëeęeěeìiíiîiïiıiłlñnńnòoóoôoõoöoøořrśsšsşsßsùuúuûuüuůuýyźzżzžzёе\
    機机權权數数個个組组編编號号獎奖勵励結结稱称傷伤價价條条類类裝装備备產产萬万總总計计獨独圓圆鏈链\
    舊旧許许內内碼码項项獲获現现輪轮單单觸触發发圍围餘余層层級级於于與与記记錄录戶户帳帐賬账參参\
    幾几標标識识優优獸兽敵敌來来態态時时間间輸输擲掷寶宝隨随確确滿满無无領领頭头詞词綴缀顯显說说註注複复";

/// Text with its accents joined to their letters, which macOS may store apart.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    let is_part =
        |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{1100}'..='\u{11ff}' | '\u{3099}' | '\u{309a}');
    if text.contains(is_part) { text.nfc().collect::<String>().into() } else { text.into() }
}

/// A header without what may differ between two spellings of it: letter case, width, accents,
/// spaces, punctuation and traditional forms.
pub(super) fn fold(text: &str) -> String {
    let twin = |c: char| match TWINS.find(c) {
        Some(at) if !c.is_ascii() && TWINS[..at].chars().count().is_multiple_of(2) => {
            TWINS[at..].chars().nth(1).unwrap_or(c)
        }
        _ => c,
    };
    let text = composed(text);
    let letters = text.chars().map(narrow_char).flat_map(char::to_lowercase);
    letters
        .filter(|c| c.is_alphanumeric())
        .map(|c| if c.is_ascii() { c } else { twin(c) })
        .collect()
}

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

pub(crate) const OUTCOME: Field = Field {
    key: "outcome",
    names: &[
        "outcome outcomes",
        "item items itemid itemcode itemkey dropitem dropitemid droppeditem lootitem rewarditem \
         rewardid result results reward rewards prize \
         物品 物品id 物品编号 道具 道具id 道具编号 掉落物 掉落物id 掉落物品 掉落物品id 掉落道具 掉落道具id \
         奖励 奖励id 奖励物品 奖励道具 奖品 结果 产出 \
         gegenstand ergebnis belohnung objet resultat recompense objeto resultado recompensa premio \
         oggetto risultato ricompensa voorwerp resultaat przedmiot wynik nagroda foremal predmet \
         предмет результат награда アイテム アイテムid 아이템 아이템id",
        "itemname dropname rewardname drop drops loot 物品名 物品名称 道具名 道具名称 奖励名称 奖品名称 \
         装备 装备名称 掉落 beute artikel butin article articulo botin bottino アイテム名",
        "name 名称 名字 品名 名前 项目 nom nombre nome naam nazwa namn nazev bezeichnung название 이름",
        "id 编号",
        "event card character rarity 事件 角色 稀有度 品质",
    ],
};

/// What a sheet of tables may hold, in the order of `Key`.
pub(super) const TABLE_FIELDS: [Field; 21] = [
    OUTCOME,
    Field {
        key: "then",
        names: &[
            "then thentable subtable subtableid subgroup subgroupid subdrop subdropid subpool \
             subdropgroup nexttable nested nestedtable childtable childgroup reference \
             子表 子表id 子组 子组id 子掉落 子掉落id 子掉落组 子掉落组id 子掉落表 子掉落包 子奖池 嵌套 嵌套表 嵌套组 下级表 \
             dann untertabelle untergruppe puis soustable sousgroupe subtabla subgrupo subtabela \
             sottotabella subtabel podtabela подтаблица",
        ],
    },
    Field {
        key: "chance",
        names: &[
            "chance chances probability prob odds rate dropchance droprate dropprobability dropprob \
             lootchance pullrate spawnchance spawnrate likelihood \
             概率 机率 几率 掉率 爆率 掉落率 掉落概率 掉落机率 掉落几率 掉宝率 出现概率 出现机率 获得概率 \
             获得机率 中奖概率 中奖机率 中奖率 抽取概率 触发概率 \
             wahrscheinlichkeit dropwahrscheinlichkeit probabilite taux tauxdedrop probabilidad \
             probabilidade probabilita kans szansa prawdopodobienstwo sannolikhet chans \
             pravdepodobnost sance вероятность шанс 确率 排出率 ドロップ率 확률",
            "p percent percentage pct permille 百分比 百分率 千分比 万分比 prozent pourcentage porcentaje \
             porcentagem percentuale процент",
        ],
    },
    Field {
        key: "weight",
        names: &["weight weights weighting wt dropweight lootweight spawnweight relativeweight \
             权重 权值 权重值 比重 掉落权重 随机权重 抽取权重 概率权重 \
             gewicht gewichtung poids ponderation peso ponderacion waga vikt vaha вес 重み 가중치"],
    },
    Field {
        key: "when",
        names: &["when condition onlyif 条件 掉落条件 触发条件 wenn bedingung condicion condicao \
             condizione voorwaarde warunek условие"],
    },
    Field {
        key: "count",
        names: &["count quantity qty amount num itemcount itemnum dropcount dropamount \
             数量 个数 数目 掉落数量 物品数量 道具数量 奖励数量 anzahl menge quantite cantidad quantidade \
             quantita aantal ilosc antal pocet количество 수량"],
    },
    Field {
        key: "count_min",
        names: &[
            "countmin mincount minimumcount minqty qtymin minquantity quantitymin minimumquantity \
             minamount amountmin minnum nummin 最小数量 最少数量 数量下限 最小个数 最小掉落数量 \
             minanzahl anzahlmin mindestanzahl mindestmenge minmenge quantitemin cantidadmin \
             cantidadminima quantidademinima quantitaminima",
            "min minimum 最小 最少 下限 最小值 minimo мин минимум",
        ],
    },
    Field {
        key: "count_max",
        names: &[
            "countmax maxcount maximumcount maxqty qtymax maxquantity quantitymax maximumquantity \
             maxamount amountmax maxnum nummax 最大数量 最多数量 数量上限 最大个数 最大掉落数量 \
             maxanzahl anzahlmax hochstanzahl hochstmenge maxmenge quantitemax cantidadmax \
             cantidadmaxima quantidademaxima quantitamassima",
            "max maximum 最大 最多 上限 最大值 maximo massimo макс максимум",
        ],
    },
    Field {
        key: "damage",
        names: &[
            "damage dmg 伤害 伤害值 schaden degats dano danno danni schade obrazenia skada урон ダメージ",
        ],
    },
    Field {
        key: "value",
        names: &[
            "value",
            "price worth unitprice sellprice 价值 价格 单价 售价 wert preis valeur prix valor precio \
             preco valore prezzo waarde prijs wartosc cena цена стоимость",
        ],
    },
    Field {
        key: "table",
        names: &[
            "table",
            "tableid tablename droptable droptableid loottable loottableid dropgroup dropgroupid \
             lootgroup groupid poolid 表 表名 表id 表格 掉落表 掉落表id 掉落组 掉落组id 掉落组编号 掉落包 \
             掉落包id 掉落群组 组id 组编号 奖池 奖池id 卡池 卡池id \
             tabelle tableau tabla tabela tabella tabel tabell tabulka таблица テーブル",
            "group pool dropid 掉落id 组 组别 分组 群组 gruppe groupe grupo gruppo groep grupa группа",
            "monster monsterid enemy mob 怪物 怪物id 怪物名称 gegner monstre monstruo",
        ],
    },
    Field {
        key: "mode",
        names: &["mode dropmode rollmode tablemode 模式 掉落模式 掉落方式 modus modo tryb режим"],
    },
    Field {
        key: "out_of",
        names: &["outof denominator 分母 基数 概率基数 nenner denominateur denominador"],
    },
    Field {
        key: "was", names: &["was formerly oldname oldnames 旧名 旧名称 原名 曾用名"]
    },
    Field { key: "allow", names: &["allow 允许"] },
    // These have no headers that are always theirs.
    Field { key: "do", names: &[] },
    Field { key: "family", names: &[] },
    Field { key: "label", names: &[] },
    Field { key: "no_repeats", names: &[] },
    Field { key: "picks", names: &[] },
    Field { key: "no_drop", names: &[] },
];

/// What drops things. A column of these names tables, unless it only flags rows.
pub(super) const DROPPERS: &str = "boss bosses bossid bossname npc npcs npcid npcname creature creatures creatureid \
    creaturename creatureentry enemies enemyid enemyname enemytype monsters monstername monstertype mobs mobid \
    mobname foe beast droppedby dropper chest chestid lootbox banner \
    首领 首领id 首领名称 头目 敌人 敌人id 敌人名称 怪物名 怪物名字 怪物编号 生物 魔物 boss名称 npc名称 宝箱 宝箱id \
    feind kreatur endgegner bossgegner nsc truhe ennemi pnj coffre enemigo criatura jefe cofre inimigo chefe \
    monstro nemico mostro creatura vijand wezen baas wrog przeciwnik potwor stworzenie fiende varelse \
    nepritel prisera монстр босс враг противник существо моб нпс モンスター ボス 敌 몬스터 보스 적";

/// Those of them that as often say what sort of thing an outcome is.
pub(super) const SORTS: &str = "chest banner enemytype monstertype beast 生物";

/// What stands before an id in a packed entry.
pub(super) const KINDS: &str = "type kind itemtype rewardtype 类型 道具类型 物品类型 奖励类型";

/// Headers of numbers in a matrix that are neither outcomes nor tables.
pub(super) const ATTRIBUTES: &str = "level lv lvl minlevel maxlevel price cost itemid 等级 价格 stufe preis niveau prix \
    nivel precio livello уровень цена";

/// What names the rows of a sheet in which each is a table.
pub(super) const CLASSES: &str = "treasureclass class tc";

/// Headers of a cell that has all of a table's entries.
pub(super) const CONTENTS: &str = "content contents entries droplist lootlist itemlist rewardlist inhalt contenu \
    contenido conteudo contenuto 内容 掉落内容 奖励内容 掉落列表 奖励列表 道具列表 物品列表 随机奖励";

/// How often such a row is rolled.
pub(super) const PICKS: &str = "picks rolls draws numpicks numrolls rollcount pickcount droptimes 次数 掉落次数 抽取次数 \
    随机次数 wurfe ziehungen tirages tiradas rolagens estrazioni trekkingen losowania броски";

/// Its share of rolls that give nothing.
pub(super) const NO_DROP: &str = "nodrop nodropweight nodropprob nodropchance nothing nothingweight emptyweight 不掉落 \
    不掉落权重 不掉落概率 空权重 空掉落 无掉落 nichts keindrop rien nada niente niets nic ничего";

/// Headers of remarks.
pub(super) const REMARKS: &str = "note notes comment comments remark remarks description desc 备注 说明 描述 注释 \
    notiz notizen kommentar bemerkung beschreibung remarque commentaire nota notas comentario descripcion \
    opmerking uwagi примечание комментарий";

/// What a column of flags holds.
pub(super) const FLAGS: &str = "0 1 x y n t f yes no true false ja nein wahr falsch oui non vrai faux si sim nao \
    verdadero vero falso nee tak nie да нет 是 否";

/// Units that a header may name, and what they divide a chance by.
pub(super) const UNITS: [(&str, u32); 4] = [
    (
        "percent percentage pct perc 百分比 百分率 百分数 prozent pourcent pourcentage porcentaje porcentagem percentuale procent процент проценты",
        100,
    ),
    ("permille permil promille 千分比 千分率 промилле", 1000),
    ("permyriad bp bps basispoints 万分比 万分率", 10_000),
    ("ppm 百万分比", 1_000_000),
];

/// What may stand before the number in a header's unit, as in `out of 128`.
pub(super) const OUT_OF: &str = "per outof of in base von sur de su pro 分母 基数 满";

/// Units that show a weight to be an item's mass.
pub(super) const MASSES: &str = "kg g lb lbs oz 千克 公斤 克 кг";

pub(super) const TOTALS: &str = "total totals sum subtotal grandtotal totalweight totalchance 合计 总计 小计 总和 \
    总数 总权重 总概率 共计 summe gesamt gesamtsumme zwischensumme insgesamt somme soustotal suma soma \
    totale somma totaal razem summa totalt celkem итого всего сумма 합계";

pub(super) const REST: &str = "rest remainder 剩余 其余 余下 reste resto";

/// How spreadsheets write the value of a condition.
pub(super) const TRUTHS: [(&str, &str); 2] =
    [("true", "true wahr vrai verdadero vero"), ("false", "false falsch faux falso")];

/// The types that exporters' type rows name.
pub(super) const TYPES: &str = "int integer uint long ulong short ushort byte float double number decimal numeric \
    real num string str text bool boolean fixed int8 int16 int32 int64 uint8 uint16 uint32 uint64 \
    float32 float64 i32 i64 u32 u64 f32 f64 varchar 整数 整型 整形 数字 数值 小数 浮点 浮点数 浮点型 字符串 字串 文本";

/// What exporters write to say which program gets a column.
pub(super) const AUDIENCES: &str =
    "c s cs sc client server clientserver both all common key 客户端 服务端 服务器 前端 后端";

/// What people and programs write for a number that they do not have.
pub(super) const MISSING: &str = "na nan null none nil inf infinity tbd todo 待定 无";

/// Other names for a mode.
pub(super) fn names_of(mode: Mode) -> &'static str {
    match mode {
        Mode::PushOff => "pushoff roundtable 圆桌",
        Mode::Weights => "weights weight weighted 权重 gewichte gewichtet",
        Mode::Chain => "chain priority 链式 优先级 kette",
        Mode::Independent => {
            "independent 独立 独立概率 独立机率 unabhangig independant independiente"
        }
        Mode::Bag => "bag 袋 不放回",
    }
}

/// The first letters of the months, as spreadsheets abbreviate them.
pub(super) const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mrz mai okt dez fev avr jui aou \
    ene abr ago dic gen mag giu lug set ott out mrt mei maj sty lut kwi cze lip sie wrz paz lis gru \
    янв фев мар апр май июн июл авг сен окт ноя дек";

/// The names in spreadsheets' errors, such as `#REF!` and its translations.
pub(super) const FAILURES: &str = "ref div0 na name null num value spill calc error bezug wert nv zahl valeur nom \
    nombre valor nd rif valore verw waarde deel0 ссылка знач дел0 имя нд";

pub(super) fn is_total(text: &str) -> bool {
    text.len() < 40 && !text.contains(|c: char| c.is_ascii_digit()) && is_among(&fold(text), TOTALS)
}

/// Whether text is a total with a name, as `Goblin total` or `哥布林合计` is.
pub(super) fn is_named_total(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let ends = [words.next(), words.next_back()];
    is_total(text)
        || ends[1].is_some() && ends.into_iter().flatten().any(is_total)
        || ["合计", "小计", "总计", "合計", "小計", "總計"].iter().any(|word| text.ends_with(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_folded_and_names_one_field() {
        let mut seen = std::collections::HashSet::new();
        let headers = TABLE_FIELDS.iter().flat_map(|field| field.names);
        for word in headers.flat_map(|names| names.split_ascii_whitespace()) {
            assert_eq!(fold(word), word);
            assert!(seen.insert(word), "{word} is listed twice");
        }
        let lists = [OUT_OF, MASSES, TOTALS, REST, TYPES, AUDIENCES, MISSING, MONTHS, FAILURES];
        let lists = lists
            .into_iter()
            .chain([
                DROPPERS, SORTS, KINDS, ATTRIBUTES, CLASSES, CONTENTS, PICKS, NO_DROP, REMARKS,
                FLAGS,
            ])
            .chain(UNITS.map(|unit| unit.0))
            .chain(Mode::ALL.map(names_of));
        for word in lists.flat_map(str::split_ascii_whitespace) {
            assert_eq!(fold(word), word);
        }
    }

    #[test]
    fn spellings_fold_together() {
        assert_eq!(fold(" Ｄrop_Rate "), "droprate");
        assert_eq!(fold("Probabilite\u{301}"), fold("PROBABILITÉ"));
        assert_eq!(fold("掉落機率"), "掉落机率");
        assert_eq!(fold("擲"), "掷");
    }
}
