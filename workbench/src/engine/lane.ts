import type { FromWorker, Outcome, Progress, Request, ToWorker } from "./protocol";
import { wasm } from "./wasm";
import EngineWorker from "./worker?worker&inline";

/** How long a job that nobody wants may go on. A quick one costs less than a new worker. */
const PATIENCE_MS = 300;

interface Task {
  request: Request;
  finish: (outcome: Outcome) => void;
  report?: (progress: Progress) => void;
}

/**
 * A worker and its queue. A page on a disk cannot share memory with a worker, so nothing can
 * interrupt one: to stop a job is to end its worker, and the next job starts another.
 */
class Lane {
  #worker?: Worker;
  #queue: Task[] = [];
  #running?: Task;
  #timer?: number;

  /** Queues a task, and returns how to withdraw it. If it is under way it may still finish. */
  run(task: Task): (atOnce?: boolean) => void {
    this.#queue.push(task);
    void this.#next();
    return (atOnce) => {
      this.#queue = this.#queue.filter((other) => other !== task);
      if (this.#running !== task) return;
      clearTimeout(this.#timer);
      if (atOnce) this.#end({ restart: true });
      else this.#timer = window.setTimeout(() => this.#end({ restart: true }), PATIENCE_MS);
    };
  }

  /** Starts the worker ahead of its first job. */
  async warm(): Promise<Worker> {
    const compiled = await wasm;
    if (this.#worker) return this.#worker;
    const worker = (this.#worker = new EngineWorker());
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (worker === this.#worker) this.#hear(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.#worker) this.#crash(event.message);
    };
    worker.postMessage({ wasm: compiled } satisfies ToWorker);
    return worker;
  }

  async #next() {
    if (this.#running) return;
    const task = (this.#running = this.#queue.shift());
    if (!task) return;
    try {
      const worker = await this.warm();
      if (this.#running === task) worker.postMessage(task.request satisfies ToWorker);
    } catch (error) {
      if (this.#running === task) this.#crash(String(error));
    }
  }

  #hear(message: FromWorker) {
    const task = this.#running;
    if ("progress" in message) return task?.report?.(message.progress);
    // A trap leaves the module's memory in doubt, and only a new worker gives memory back.
    const isLost = "failure" in message && message.failure.kind === "internal";
    this.#end({ restart: isLost });
    task?.finish(message);
  }

  #crash(reason: string) {
    this.#hear({ failure: { kind: "internal", reason } });
  }

  #end({ restart }: { restart: boolean }) {
    clearTimeout(this.#timer);
    this.#running = undefined;
    if (restart) {
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    void this.#next();
  }
}

export type { Lane };

/** No lane waits for another. `aside` is for the slow part of a view whose other part is quick. */
export const lanes = {
  reading: new Lane(),
  answers: new Lane(),
  aside: new Lane(),
  checks: new Lane(),
};
