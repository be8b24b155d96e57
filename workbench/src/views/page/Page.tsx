// The page for players, as it will look when it is published.
import { useAnswer } from "../../engine/answer";
import { language, t } from "../../i18n";
import { field, subject, toggle } from "../../store";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Fields, Segments, Switch } from "../../ui/controls";
import "./page.css";

export function Page() {
  const [lang, setLang] = field("page.lang", language.value);
  const [screen, setScreen] = field("page.screen", "wide");
  const [next, setNext] = toggle("page.next");
  const answer = useAnswer("page", {
    ...subject.value,
    lang: lang === "zh" ? "zh" : "en",
    options: { next },
  });
  return (
    <>
      <Fields>
        <Segments
          label={t("The page’s language")}
          value={lang}
          onChange={setLang}
          options={[
            ["en", "English"],
            ["zh", "简体中文"],
          ]}
        />
        <Segments
          label={t("Preview on")}
          value={screen}
          onChange={setScreen}
          options={[
            ["wide", t("Wide screen")],
            ["phone", t("Phone")],
          ]}
        />
        <Switch label={t("Only the next roll")} isOn={next} onChange={setNext} />
      </Fields>
      <Answered
        answer={answer}
        command={(input) =>
          command("odds", input, {
            next: answer.last?.data.isNext,
            format: "html",
            lang: input.lang,
          })
        }
        forms={["html"]}
      >
        {({ page }) => (
          <iframe
            class="page-preview"
            data-screen={screen}
            title={t("The page for players")}
            sandbox=""
            srcdoc={page}
          />
        )}
      </Answered>
    </>
  );
}
