export default async function setup(project) {
  project.provide("postgresUrl", process.env.TEST_DATABASE_URL);
}
