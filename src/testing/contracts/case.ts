/** One requirement of an interface. Hand `name` and `run` to any test runner. */
export interface ContractCase {
  name: string;
  run(): Promise<void>;
}
