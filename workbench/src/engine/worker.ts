import { init, OddsmithError, type Forms } from "oddsmith/core";
import { jobs, type JobName } from "./jobs";
import type { Failure, Form, FromWorker, Progress, Request, ToWorker } from "./protocol";
import { MissingFile, Tools } from "./tools";

type Written = Partial<Record<Form, () => string | Uint8Array> & Pick<Forms, "remarks" | "free">>;

const send = (message: FromWorker) => postMessage(message);

let reportedAt = 0;
function report(progress: Progress) {
  if (performance.now() - reportedAt < 100) return;
  reportedAt = performance.now();
  send({ progress });
}

/** Each job's last answer, so that a download need not work it out again. */
const kept = new Map<string, { key: string; data: Written; tools: Tools }>();

function answer({ job, input, key }: Request) {
  const last = kept.get(job);
  if (last?.key === key) return last;
  kept.delete(job);
  last?.tools.free();
  const tools = new Tools(report);
  try {
    const data = (jobs[job as JobName] as (input: unknown, tools: Tools) => Written)(input, tools);
    if (data.free) tools.own({ free: data.free });
    kept.set(job, { key, data, tools });
    return { data, tools };
  } catch (error) {
    if (failureOf(error).kind !== "internal") tools.free();
    throw error;
  }
}

function failureOf(error: unknown): Failure {
  if (error instanceof MissingFile) return error.failure;
  if (error instanceof OddsmithError) return error.toJSON();
  return { kind: "internal", reason: error instanceof Error ? error.message : String(error) };
}

let started: Promise<void> | undefined;

async function hear(message: ToWorker) {
  if ("wasm" in message) return void (started = init(message.wasm));
  try {
    await started;
    reportedAt = performance.now();
    const { data, tools } = answer(message);
    const notes = [...new Set([...tools.notes, ...(data.remarks ?? [])])];
    send({ data: message.form ? data[message.form]?.() : data, notes });
  } catch (error) {
    send({ failure: failureOf(error) });
  }
}

onmessage = ({ data }: MessageEvent<ToWorker>) => void hear(data);
