// How the page asks. An answer always comes with the input that it is for.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Data, Input, JobName } from "./jobs";
import { lanes, type Lane } from "./lane";
import type { Failure, Form, Outcome, Progress } from "./protocol";

export interface Result<J extends JobName> {
  input: Input<J>;
  data: Data<J>;
  notes: string[];
}

export interface Answer<J extends JobName> {
  job: J;
  lane: Lane;
  /** The question as it now stands. */
  input: Input<J> | null;
  /** Only when it is `done` does `last` answer the question as it now stands. */
  state: "idle" | "working" | "done" | "failed" | "stopped";
  last?: Result<J>;
  failure?: Failure;
  progress?: Progress;
  stop: () => void;
  retry: () => void;
}

/** A source is known by its stamp, which spares reading its files. */
function keyOf(job: string, input: unknown): string {
  return JSON.stringify([job, input], (_, value: unknown) => {
    if (typeof value === "bigint") return String(value);
    return value instanceof Object && "stamp" in value ? value.stamp : value;
  });
}

/** Asks once, for work that is too short to need a Stop. */
export function ask<J extends JobName>(job: J, input: Input<J>, lane = lanes.answers) {
  const request = { job, input, key: keyOf(job, input) };
  return new Promise<Outcome>((finish) => lane.run({ request, finish })) as Promise<
    Outcome<Data<J>>
  >;
}

/** Has an answer written in a form, and returns how to withdraw that. */
export function askForm<J extends JobName>(
  { job, lane }: Answer<J>,
  input: Input<J>,
  form: Form,
  finish: (outcome: Outcome<BlobPart>) => void,
) {
  const request = { job, input, key: keyOf(job, input), form };
  return lane.run({ request, finish: (outcome) => finish(outcome as Outcome<BlobPart>) });
}

interface Heard<J extends JobName> {
  key?: string;
  state?: Answer<J>["state"];
  last?: Result<J>;
  failure?: Failure;
  progress?: Progress;
}

/** Keeps a job's answer up to date with its input. A null input asks nothing. */
export function useAnswer<J extends JobName>(
  job: J,
  input: Input<J> | null,
  lane: Lane = lanes.answers,
): Answer<J> {
  const [attempt, setAttempt] = useState(0);
  const [heard, setHeard] = useState<Heard<J>>({});
  const withdraw = useRef<(atOnce?: boolean) => void>(undefined);
  const question = input === null ? undefined : keyOf(job, input);
  const key = question && `${attempt} ${question}`;

  useLayoutEffect(() => {
    if (input === null || !question) return;
    let isWanted = true;
    setHeard(({ last }) => ({ last }));
    withdraw.current = lane.run({
      request: { job, input, key: question },
      report(progress) {
        if (isWanted) setHeard(({ last }) => ({ key, state: "working", last, progress }));
      },
      finish(outcome) {
        if ("data" in outcome) {
          // One that was overtaken is still drawn, as stale, so that a dragged slider animates.
          const last = { input, data: outcome.data as Data<J>, notes: outcome.notes };
          setHeard((before) => (isWanted ? { key, state: "done", last } : { ...before, last }));
        } else if (isWanted) {
          setHeard(({ last }) => ({ key, state: "failed", last, failure: outcome.failure }));
        }
      },
    });
    return () => {
      isWanted = false;
      withdraw.current?.();
    };
  }, [key]);

  const now = heard.key === key ? heard : { last: heard.last };
  return {
    ...now,
    job,
    lane,
    input,
    state: key ? (now.state ?? "working") : "idle",
    stop() {
      withdraw.current?.(true);
      setHeard(({ last }) => ({ key, state: "stopped", last }));
    },
    retry: () => setAttempt(attempt + 1),
  };
}

/** Whether `condition` has held for so long, so that what is brief never flickers. */
export function useLasting(condition: boolean, milliseconds: number): boolean {
  const [hasLasted, setHasLasted] = useState(false);
  useEffect(() => {
    if (!condition) return setHasLasted(false);
    const timer = setTimeout(() => setHasLasted(true), milliseconds);
    return () => clearTimeout(timer);
  }, [condition]);
  return condition && hasLasted;
}
