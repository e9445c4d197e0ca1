import { providePostgres } from "../../test/postgres";

export default () => providePostgres();
