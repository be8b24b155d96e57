// A sheet's first cells, and the controls that say how to read it.
import { useAnswer } from "../engine/answer";
import { lanes } from "../engine/lane";
import type { SheetOptions, Source } from "../engine/protocol";
import { t } from "../i18n";
import { reading } from "../store/reading";
import { valueOf, withPair } from "../store/work";
import { Fields, Select, TextField, type Option } from "../ui/controls";
import { LAYOUTS } from "../ui/Cures";
import { MODES } from "./completion";

const ENCODINGS = [
  "utf-8",
  "utf-16le",
  "gbk",
  "big5",
  "shift_jis",
  "euc-kr",
  "windows-1251",
  "windows-1252",
];

const RULE_KEYS =
  "outcome chance weight table then count count_min count_max when damage value label mode out_of";
const LOG_KEYS = "outcome roll player count times";

function letters(index: number): string {
  return (
    (index < 26 ? "" : letters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26))
  );
}

interface Props {
  source: Source;
  onChange: (sheet: SheetOptions) => void;
  isLog?: boolean;
}

export function Sheet({ source, onChange, isLog }: Props) {
  const options = source.sheet;
  const sheets = useAnswer("cells", { source }, lanes.reading).last?.data.sheets ?? [];
  const fault = isLog ? undefined : reading.value?.failure?.place;
  const shown = sheets.find(({ name }) => name === (options.sheet ?? fault?.sheet)) ?? sheets[0];
  const width = Math.max(0, ...(shown?.rows.map(({ texts }) => texts.length) ?? []));
  const columns = Array.from({ length: width }, (_, index) => letters(index));
  const automatic: Option = ["", t("Automatic")];
  const option = (key: Exclude<keyof SheetOptions, "column">) => ({
    value: options[key] ?? "",
    onChange: (value: string) => onChange({ ...options, [key]: value || undefined }),
  });

  const columnsOf = (key: string) => valueOf(options.column, key)?.split("+") ?? [];

  function hold(column: string, key: string) {
    let held = options.column ?? [];
    for (const [name] of held.filter(([name]) => columnsOf(name).includes(column))) {
      const others = columnsOf(name).filter((other) => other !== column);
      held = withPair(held, name, others.join("+") || undefined);
    }
    // Only a table's name may be spread over several columns.
    const beside = key === "table" ? columnsOf(key) : [];
    const all = columns.filter((other) => other === column || beside.includes(other));
    onChange({ ...options, column: key ? withPair(held, key, all.join("+")) : held });
  }

  const keys = (isLog ? LOG_KEYS : RULE_KEYS).split(" ");
  return (
    <div class="sheet">
      <Fields>
        {sheets.length > 1 && (
          <Select
            label={t("Sheet")}
            {...option("sheet")}
            options={[automatic, ...sheets.map(({ name }) => name ?? "")]}
          />
        )}
        {!isLog && (
          <>
            <Select
              label={t("Shape")}
              {...option("layout")}
              options={[automatic, ...LAYOUTS.map(([value, words]): Option => [value, t(words)])]}
            />
            <Select label={t("Mode")} {...option("mode")} options={[automatic, ...MODES]} />
            <TextField
              label={t("Chances out of")}
              {...option("outOf")}
              suggestions={["100", "1000", "10000"]}
            />
            <TextField label={t("Header row")} {...option("headerRow")} />
            <TextField label={t("First row of data")} {...option("firstRow")} />
          </>
        )}
        {/\.(csv|tsv|txt)$/i.test(source.main) && (
          <Select
            label={t("Encoding")}
            {...option("encoding")}
            options={[automatic, ...ENCODINGS]}
          />
        )}
        {options.column && options.column.length > 0 && (
          <button type="button" class="link" onClick={() => onChange({ ...options, column: [] })}>
            {t("Find the columns automatically")}
          </button>
        )}
      </Fields>
      <div class="sheet-cells" tabIndex={0} role="group" aria-label={t("The first cells")}>
        <table>
          <thead>
            <tr>
              <td />
              {columns.map((column) => (
                <th scope="col">
                  <select
                    aria-label={t("What column {column} holds", { column })}
                    value={keys.find((key) => columnsOf(key).includes(column)) ?? ""}
                    onChange={(event) => hold(column, event.currentTarget.value)}
                  >
                    <option value="">{column}</option>
                    {keys.map((key) => (
                      <option value={key}>{`${column}: ${key}`}</option>
                    ))}
                  </select>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown?.rows.slice(0, isLog ? 6 : undefined).map(({ row, texts }) => (
              <tr>
                <th scope="row">{row}</th>
                {columns.map((column, index) => (
                  <td class={fault?.cell === `${column}${row}` ? "faulty" : undefined}>
                    {texts[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
