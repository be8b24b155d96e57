/** Where something is written. Lines and columns count from 1, and a column counts code points. */
export interface Place {
  file: string | null;
  line: number;
  column: number;
  sheet: string | null;
  /** Such as `"B3"`, in a sheet. */
  cell: string | null;
  /** In text, where it ends: just after its last character. */
  endLine?: number | null;
  endColumn?: number | null;
}

/**
 * `invalid`: bad input. `limit`: past a limit. `io`: a file cannot be had. `cancelled`: by
 * `onProgress`. `internal`: the engine stopped, which is a fault in oddsmith or a lack of memory.
 */
export type ErrorKind = "invalid" | "limit" | "io" | "cancelled" | "internal";

/** An error as plain data, which can be sent from a worker. */
export interface Fault {
  kind: ErrorKind;
  /** The cause alone. */
  reason: string;
  cure: string | null;
  place: Place | null;
  /** The options that the cause or the cure names, with any value that it suggests. */
  options: { name: string; value: string | null }[];
  /** Further faults of the same file. */
  others: Fault[];
  /** All of it, as the command prints it. */
  message: string;
}

/** Every error that this package throws about its input. */
export class OddsmithError extends Error implements Fault {
  override readonly name = "OddsmithError";
  readonly kind: ErrorKind;
  readonly reason: string;
  readonly cure: string | null;
  readonly place: Place | null;
  readonly options: Fault["options"];
  readonly others: Fault[];

  /** @internal */
  constructor(fault: Fault, options?: ErrorOptions) {
    super(fault.message, options);
    this.kind = fault.kind;
    this.reason = fault.reason;
    this.cure = fault.cure;
    this.place = fault.place;
    this.options = fault.options;
    this.others = fault.others;
  }

  toJSON(): Fault {
    const { kind, reason, cure, place, options, others, message } = this;
    return { kind, reason, cure, place, options, others, message };
  }
}

/** @internal */
export function failure(kind: ErrorKind, reason: string, cure: string, cause?: unknown): OddsmithError {
  const fault = { kind, reason, cure, place: null, options: [], others: [], message: `${reason}; ${cure}` };
  return new OddsmithError(fault, cause === undefined ? undefined : { cause });
}
