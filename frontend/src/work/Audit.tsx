export default () => <h1>Audit</h1>;
