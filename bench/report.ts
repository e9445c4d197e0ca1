/** One line of the result. `met` is absent for a figure that has no goal. */
export interface Figure {
  measure: string;
  result: string;
  goal?: string;
  met?: boolean;
}

export const round = (value: number): string =>
  value.toLocaleString("en-US", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

export const TABLE_HEAD = "| Measure | Result | Goal |\n| --- | --- | --- |";

export const tableRow = ({ measure, result, goal = "", met }: Figure): string =>
  `| ${measure} | ${result} | ${goal}${met === false ? " **(missed)**" : ""} |`;
