// The best action in each state, as a picture and as a list.
import { colorAt } from "../../charts/scale";
import { useAnswer } from "../../engine/answer";
import type { DuelOrPlan } from "./jobs";
import type { PolicyCut } from "./cut";
import { t } from "../../i18n";
import { field } from "../../store";
import { Answered } from "../../ui/Answered";
import { Fields, Segments, Select, TextField } from "../../ui/controls";
import { Card, DataTable, Swatch } from "../../ui/figures";
import { count, number, percent } from "../../ui/format";
import { fieldsUnder } from "./fields";
import { Regions } from "./Regions";
import { Starts } from "./Starts";

export function Policy({ about, isReady }: { about: DuelOrPlan; isReady: boolean }) {
  const prefix = `${about.kind}.fixed.`;
  const [side, setSide] = field(`${about.kind}.side`);
  const [across, setAcross] = field(`${about.kind}.across`);
  const [up, setUp] = field(`${about.kind}.up`, "?");
  const fixed = fieldsUnder(prefix);
  const answer = useAnswer(
    "policy",
    isReady ? { ...about, cut: { side, across, up, fixed } } : null,
  );
  const known = answer.last?.data;
  const show = about.kind === "duel" ? percent : number;

  return (
    <>
      {known && <Starts about={about} known={known} isReady={isReady} />}
      <Answered answer={answer}>
        {(cut) => {
          const moving = cut.variables.filter(({ least, most }) => least < most);
          const names = moving.map(({ name }) => name);
          return (
            <Card title={t("The best action in each state")}>
              <Fields>
                {cut.sides.length > 1 && (
                  <Segments
                    label={t("Side")}
                    value={cut.side ?? ""}
                    onChange={setSide}
                    options={cut.sides}
                  />
                )}
                {names.length > 1 && (
                  <>
                    <Select
                      label={t("Across")}
                      value={cut.across ?? ""}
                      onChange={setAcross}
                      options={names}
                    />
                    <Select
                      label={t("Upwards")}
                      value={cut.up ?? ""}
                      onChange={setUp}
                      options={[["", t("(none)")], ...names.filter((name) => name !== cut.across)]}
                    />
                  </>
                )}
                {moving
                  .filter(({ name }) => name !== cut.across && name !== cut.up)
                  .map(({ name, start }) => {
                    const [value, set] = field(prefix + name, String(start));
                    return (
                      <TextField
                        key={name}
                        label={name}
                        value={value}
                        placeholder={t("any")}
                        onChange={set}
                      />
                    );
                  })}
              </Fields>
              {cut.matches === 0 && <p>{t("Play never comes to such a state.")}</p>}
              {cut.across && cut.regions.length > 0 && <Regions cut={cut} show={show} />}
              {cut.matches > 0 && (
                <details open={!cut.across || cut.regions.length === 0}>
                  <summary>
                    {t("The states as a list ({shown} of {all})", {
                      shown: count(cut.choices.length),
                      all: count(cut.matches),
                    })}
                  </summary>
                  <DataTable
                    label={t("The best action in each state")}
                    rows={cut.choices}
                    page={12}
                    columns={[
                      ...cut.variables.map(
                        (variable, at) =>
                          moving.includes(variable) && {
                            title: variable.name,
                            cell: ({ values }: PolicyCut["choices"][number]) => values[at],
                          },
                      ),
                      {
                        title: t("Action"),
                        kind: "text",
                        cell: ({ action }) => (
                          <>
                            <Swatch color={colorAt(cut.actions.indexOf(action))} />{" "}
                            {action || t("(pass)")}
                          </>
                        ),
                      },
                      {
                        title: t("Score"),
                        cell: ({ score }) => (score === null ? "–" : show(score)),
                      },
                    ]}
                  />
                </details>
              )}
            </Card>
          );
        }}
      </Answered>
    </>
  );
}
