/** One word of a command, as the program will get it. */
export interface Argument {
  /** Without its quotes. If it is not known, it is as it was written. */
  value: string;
  /** `pattern` holds a wildcard, which the shell may turn into several words. `unknown` is only known at run time. */
  sort: "literal" | "pattern" | "unknown";
}

/** The files that one command names. */
export interface Access {
  /** Every path that it names. */
  paths: string[];
  /** Those whose contents it may read. A search of all of a folder is `folder/**`. */
  reads: string[];
}

export interface Changes {
  writes: string[];
  deletes: string[];
}

export interface ShellCommand {
  program: string;
  args: string[];
  read_only: boolean;
}

/** What a parse tells of a command line. */
export interface ShellReading extends Access, Changes {
  /** Every part is understood, and known to change nothing and to reach no network. */
  read_only: boolean;
  /** It is only commands with known words: no variable, no setting of one, no loop, no job in the background and no output to a file. */
  plain: boolean;
  /** With those that a wrapper such as `sudo` or `bash -c` runs. Null if it does not parse, or if a program is not known until it runs. */
  commands: ShellCommand[] | null;
  /** Some word is only known at run time, so the lists of paths may lack one. */
  partial: boolean;
  /** The programs of which nothing is known: neither that they only read, nor what they change. */
  unexplained: string[];
}
