export default () => <h1>Adjudicate</h1>;
